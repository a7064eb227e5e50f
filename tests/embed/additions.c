// What the C ABI has gained since release 0.1.

#include "check.h"

static void listed_limits_size_a_world_as_fields_do(void) {
    const size_t expected = BF_WORLD_BYTES(3, 5, 7, 11, 13, 17, 19, 0);
    const bf_limit limits[] = {
        {BF_STORE_BODIES, 99}, {BF_STORE_PARTICLES, 3}, {BF_STORE_MATERIALS, 5},
        {BF_STORE_EMITTERS, 7}, {BF_STORE_EVENTS, 11}, {BF_STORE_BODIES, 13},
        {BF_STORE_SEGMENTS, 19}, {BF_STORE_SPRITE_BYTES, 17},
    };
    const bf_limits fields = {3, 5, 7, 11, 13, 17, 19};
    bf_setup setup = bf_default_setup(64, 64, 1000), inspected;
    bf_world *world = NULL;
    void *block = malloc(expected);
    uint8_t saved[2048];
    size_t bytes = 0, length = 0;

    OK(bf_world_bytes_with(&setup, limits, 8, &bytes));
    CHECK(bytes == expected);
    FAILS(bf_world_init_with(block, bytes - 1, &setup, limits, 8, &world), SHORT_BLOCK);
    OK(bf_world_init_with(block, bytes, &setup, limits, 8, &world));
    OK(bf_world_save(world, saved, sizeof saved, &length));
    OK(bf_inspect(saved, length, &inspected));
    CHECK(memcmp(&inspected.limits, &fields, sizeof fields) == 0);
    free(block);
}

static void bad_limits_are_refused(void) {
    const bf_limit unknown = {1000, 0}, high = {BF_STORE_MATERIALS, 128};
    bf_setup setup = bf_default_setup(64, 64, 8);
    size_t bytes = 0;

    FAILS(bf_world_bytes_with(&setup, &unknown, 1, &bytes), BAD_ARGUMENT);
    FAILS(bf_world_bytes_with(&setup, &high, 1, &bytes), LIMIT_TOO_HIGH);
    FAILS(bf_world_bytes_with(&setup, NULL, 1, &bytes), NULL);
}

static void a_state_opens_with_limits_that_the_program_never_names(void) {
    static BF_DECLARE_BLOCK(block, BF_WORLD_BYTES(8, 4, 2, 16, 2, 0, 0, 0));
    bf_setup setup = bf_default_setup(64, 64, 8), bare = bf_default_setup(64, 64, 0);
    bf_world *world = NULL;
    uint8_t saved[2048];
    size_t length = 0, count = 0, bytes = 0;

    setup.limits.bodies = 2;
    OK(bf_world_init(block, sizeof block, &setup, &world));
    OK(bf_world_save(world, saved, sizeof saved, &length));
    OK(bf_world_init(block, sizeof block, &bare, &world));
    FAILS(bf_world_restore(world, saved, length), NO_ROOM);

    FAILS(bf_inspect_limits(saved, length, NULL, 0, &count), SHORT_BUFFER);
    bf_limit *limits = (bf_limit *)malloc(count * sizeof(bf_limit));
    FAILS(bf_inspect_limits(saved, length - 1, limits, count, &count), TRUNCATED);
    OK(bf_inspect_limits(saved, length, limits, count, &count));
    OK(bf_world_bytes_with(&bare, limits, count, &bytes));
    OK(bf_world_init_with(malloc(bytes), bytes, &bare, limits, count, &world));
    OK(bf_world_restore(world, saved, length));
    free(world);
    free(limits);
}

static void a_connection_writes_the_version_that_its_client_reads(void) {
    static BF_DECLARE_BLOCK(world_block, BF_WORLD_BYTES(0, 4, 2, 16, 0, 0, 0, 0));
    static BF_DECLARE_BLOCK(block, BF_CONNECTION_BYTES(BF_ROOM_BYTES(4, 0, 0, 0, 0, 0), 0, 0));
    bf_connection_settings settings = bf_default_connection_settings();
    bf_setup setup = bf_default_setup(64, 64, 0);
    bf_room room = {4, 0, 0, 0, 0, 0, {0}};
    bf_connection *server = NULL;
    bf_world *world = NULL;
    uint8_t bytes[BF_DEFAULT_BUDGET];
    bf_sent sent;

    OK(bf_world_init(world_block, sizeof world_block, &setup, &world));
    OK(bf_connection_init(block, sizeof block, &room, 0, 0, &server));
    OK(bf_connection_configure(server, &settings));
    OK(bf_connection_send(server, world, 0, NULL, 0, bytes, sizeof bytes, &sent));
    CHECK(bytes[0] == 0xb1);
    settings.frame_version = BF_FRAME_VERSION;
    OK(bf_connection_configure(server, &settings));
    OK(bf_connection_send(server, world, 0, NULL, 0, bytes, sizeof bytes, &sent));
    CHECK(bytes[0] == 0xb4);
}

static bf_world *level(void) {
    bf_setup setup = bf_default_setup(400, 64, 0);
    bf_material material = bf_default_material();
    bf_world *world = NULL;
    size_t bytes = 0;
    uint32_t id = 0;

    setup.limits.bodies = 2;
    OK(bf_world_bytes(&setup, &bytes));
    OK(bf_world_init(malloc(bytes), bytes, &setup, &world));
    OK(bf_world_add_material(world, &material, &id));
    return world;
}

static void a_client_predicts_its_ship_and_is_sent_what_is_near(void) {
    static BF_DECLARE_BLOCK(playback_block, BF_ROOM_BYTES(9, 2, 0, 0, 0, 0));
    static BF_DECLARE_BLOCK(predictor_block, BF_PREDICTOR_BYTES);
    const bf_room room = {9, 2, 0, 0, 0, 0, {0}};
    bf_world *there = level(), *here = level();
    bf_body body = bf_default_body();
    bf_body_id ship = 0, far = 0;
    bf_roster *roster = NULL;
    bf_session *session = NULL;
    bf_playback *playback = NULL;
    bf_predictor *predictor = NULL;
    bf_looks *looks = NULL;
    bf_interest interest;
    bf_label label;
    bf_controls given, taken;
    bf_prediction prediction;
    bf_received received;
    bf_look look;
    bf_turn turn;
    bf_sent sent;
    uint8_t bytes[BF_DEFAULT_BUDGET];
    size_t size = 0;

    body.shape = BF_SHAPE_DISC;
    body.radius = 3 * BF_ONE;
    body.position.x = body.position.y = 30 * BF_ONE;
    OK(bf_world_spawn_body(there, &body, &ship));
    body.position.x = 390 * BF_ONE;
    OK(bf_world_spawn_body(there, &body, &far));
    OK(bf_roster_bytes(there, &size));
    OK(bf_roster_init(malloc(size), size, there, &roster));
    OK(bf_session_bytes(&room, there, &size));
    OK(bf_session_init(malloc(size), size, &room, there, &session));
    OK(bf_looks_bytes(here, &size));
    OK(bf_looks_init(malloc(size), size, &looks));
    OK(bf_playback_init(playback_block, sizeof playback_block, &room, &playback));
    OK(bf_predictor_init(predictor_block, sizeof predictor_block, 60, &predictor));

    ZERO(interest), ZERO(label), ZERO(given), ZERO(received);
    interest.has_body = 1, interest.body = label.body = ship, interest.radius = 50 * BF_ONE;
    label.data[7] = 42;
    OK(bf_connection_set_body(bf_session_connection(session), ship));
    OK(bf_session_set_interest(session, &interest));
    OK(bf_roster_set_label(roster, there, &label));
    given.vector.x = BF_ONE;
    for (uint32_t tick = 0; tick < 20; tick++) {
        OK(bf_predictor_push(predictor, &given));
        while (bf_predictor_next_turn(predictor, here, &turn) == BF_OK && turn.due) {
            OK(bf_world_steer(here, turn.body, turn.controls.vector));
            OK(bf_world_step(here, NULL));
        }
        OK(bf_predictor_message(predictor, received.ack, bytes, sizeof bytes, &size));

        OK(bf_session_accept(session, bytes, size));
        OK(bf_session_take(session, &taken));
        OK(bf_world_steer(there, ship, taken.vector));
        OK(bf_world_step(there, NULL));
        OK(bf_session_send(session, there, roster, tick * 16, bytes, sizeof bytes, &sent));

        OK(bf_playback_receive(playback, bytes, sent.length, tick * 16, &received));
        OK(bf_looks_receive(looks, bytes, sent.length));
        OK(bf_predictor_receive(predictor, here, bytes, sent.length));
    }
    // 20 ticks of a thrust of 1/4, of which the server has played 16.
    OK(bf_predictor_read(predictor, &prediction));
    CHECK(prediction.position.x == BF_SCALAR(30 + 20 * 21 / 8.0) && prediction.corrections == 0);
    OK(bf_world_body(there, ship, &body));
    CHECK(body.position.x == BF_SCALAR(30 + 16 * 17 / 8.0));
    OK(bf_looks_body(looks, prediction.server_body, &look));
    CHECK(look.outline == BF_OUTLINE_DISC && look.radius == 3 * BF_ONE && look.data[7] == 42);
    FAILS(bf_looks_body(looks, far, &look), UNKNOWN_ID);
    FAILS(bf_session_accept(session, bytes, sent.length), UNKNOWN_FORMAT);
    free(there), free(here), free(roster), free(session), free(looks);
}

static void a_walker_crosses_a_seam_into_a_sensor(void) {
    bf_setup setup = bf_default_setup(64, 32, 0);
    bf_force gravity = bf_default_force(BF_FORCE_GRAVITY);
    bf_material material = bf_default_material();
    bf_body body = bf_default_body();
    bf_walk walk = bf_default_walk(2 * BF_ONE);
    const bf_vec2 right = {BF_ONE, 0}, above = {20 * BF_ONE, 0}, below = {20 * BF_ONE, 32 * BF_ONE};
    bf_world *world = NULL;
    bf_body_id hero, goal;
    bf_shape_hit hit;
    bf_event event;
    size_t bytes = 0, count = 0;

    setup.limits.bodies = 2, setup.limits.walkers = 1, setup.limits.overlaps = 1;
    setup.edges = BF_EDGES_EACH, setup.each_edge.left = BF_EDGES_WRAP;
    FAILS(bf_world_bytes(&setup, &bytes), BAD_ARGUMENT);
    setup.each_edge.right = BF_EDGES_WRAP;
    OK(bf_world_bytes(&setup, &bytes));
    OK(bf_world_init(malloc(bytes), bytes, &setup, &world));
    OK(bf_world_add_force(world, &gravity, NULL));
    OK(bf_world_add_material(world, &material, NULL));
    OK(bf_world_report_contacts(world, 0));
    body.size.x = body.size.y = 8 * BF_ONE, body.position.y = 28 * BF_ONE;
    body.position.x = 50 * BF_ONE;
    OK(bf_world_spawn_body(world, &body, &hero));
    body.position.x = 27 * BF_ONE, body.sensor = body.kinematic = 1;
    OK(bf_world_spawn_body(world, &body, &goal));
    OK(bf_world_set_walk(world, hero, &walk));
    OK(bf_world_steer(world, hero, right));
    for (int tick = 0; tick < 30 && count == 0; tick++) {
        OK(bf_world_step(world, NULL));
        OK(bf_world_events(world, 0, &event, 1, &count));
    }
    CHECK(count == 1 && event.kind == BF_EVENT_ENTERED && event.body == hero && event.surface.id == goal);
    OK(bf_world_cast_disc(world, BF_ONE, above, below, 1, &hit));
    CHECK(hit.surface.id == hero && (hit.position.y + BF_ONE / 2) / BF_ONE == 23);
    free(world);
}

static void forces_read_back_as_they_were_set(void) {
    static BF_DECLARE_BLOCK(block, BF_WORLD_BYTES(0, 4, 2, 16, 0, 0, 0, 8));
    bf_setup setup = bf_default_setup(8, 8, 0);
    bf_force set[6], got[8];
    bf_region disc;
    bf_world *world = NULL;
    size_t count = 0;

    setup.terrain = BF_TERRAIN_BLANK;
    OK(bf_world_init(block, sizeof block, &setup, &world));
    memset(set, 0, sizeof set);
    set[0].density = 11;
    set[1].acceleration.x = 12, set[1].terminal = 13;
    set[2].velocity.y = 14, set[2].density = 15;
    set[3].center.x = 16, set[3].strength = -17, set[3].radius = 18;
    set[4].center.y = 19, set[4].strength = 20, set[4].radius = 21;
    set[5].strength = 22, set[5].size = 23 * BF_ONE, set[5].period = 24, set[5].seed = 25;
    for (uint32_t kind = 0; kind < 6; kind++) {
        set[kind].kind = kind;
        OK(bf_world_add_force(world, &set[kind], NULL));
    }
    OK(bf_world_add_user_force(world, 0, NULL));
    OK(bf_world_forces(world, 0, got, 8, &count));
    CHECK(count == 7 && memcmp(set, got, sizeof set) == 0 && got[6].kind == BF_FORCE_USER);
    FAILS(bf_world_add_force(world, &got[6], NULL), BAD_ARGUMENT);

    memset(&disc, 0, sizeof disc);
    FAILS(bf_world_fill_with(world, &disc, BF_KIND_SAND), NO_KINDS);
}

int main(void) {
    forces_read_back_as_they_were_set();
    a_client_predicts_its_ship_and_is_sent_what_is_near();
    listed_limits_size_a_world_as_fields_do();
    bad_limits_are_refused();
    a_state_opens_with_limits_that_the_program_never_names();
    a_connection_writes_the_version_that_its_client_reads();
    a_walker_crosses_a_seam_into_a_sensor();
    return failures > 0;
}
