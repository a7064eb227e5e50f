// The C ABI as a program of release 0.1 meets it. It is built with each release's header too, so it
// uses nothing that came later.

#include "check.h"

static bf_vec2 at(int x, int y) {
    bf_vec2 point = {x * BF_ONE, y * BF_ONE};
    return point;
}

static bf_setup small_setup(void) {
    bf_setup setup = bf_default_setup(64, 64, 8);
    setup.limits.bodies = 2;
    setup.terrain = BF_TERRAIN_BLANK;
    return setup;
}

#define WORLD_BYTES BF_WORLD_BYTES(8, 4, 2, 16, 2, 0, 0, BF_MASK_BYTES(64, 64))

// Blocks come from malloc, so that valgrind sees a step past one or a read of what was not written.
static bf_world *small_world(void) {
    bf_setup setup = small_setup();
    bf_material material = bf_default_material();
    bf_world *world = NULL;
    OK(bf_world_init(malloc(WORLD_BYTES), WORLD_BYTES, &setup, &world));
    OK(bf_world_add_material(world, &material, NULL));
    return world;
}

static bf_body_id add_box(bf_world *world) {
    bf_body body = bf_default_body();
    bf_body_id id = 0;
    body.size = at(8, 8);
    body.position = at(20, 10);
    OK(bf_world_spawn_body(world, &body, &id));
    return id;
}

static void bad_blocks_and_handles_are_refused(void) {
    static BF_DECLARE_BLOCK(block, WORLD_BYTES + 8);
    static BF_DECLARE_BLOCK(copy, WORLD_BYTES);
    bf_setup setup = small_setup();
    bf_world *world = NULL;
    size_t bytes = 0;
    char text[8];

    OK(bf_world_bytes(&setup, &bytes));
    CHECK(bytes == WORLD_BYTES);
    FAILS(bf_world_init(NULL, bytes, &setup, &world), NULL);
    FAILS(bf_world_init(block, bytes, NULL, &world), NULL);
    FAILS(bf_world_init(block, bytes, &setup, NULL), NULL);
    FAILS(bf_world_init(block, bytes - 1, &setup, &world), SHORT_BLOCK);
    FAILS(bf_world_init((char *)block + 4, bytes, &setup, &world), MISALIGNED);
    FAILS(bf_world_step(NULL, NULL), NULL);
    FAILS(bf_world_step((bf_world *)block, NULL), STALE_HANDLE);

    OK(bf_world_init(block, bytes, &setup, &world));
    setup.reserved[0] = 1;
    FAILS(bf_world_init(block, bytes, &setup, &world), BAD_ARGUMENT);
    OK(bf_world_step(world, NULL));
    FAILS(bf_world_digest(world, NULL), NULL);
    OK(bf_last_error(world, text, sizeof text));
    CHECK(strcmp(text, "a point") == 0);
    FAILS(bf_sender_acknowledge((bf_sender *)world, 1), STALE_HANDLE);
    memcpy(copy, block, sizeof copy);
    FAILS(bf_world_step((bf_world *)copy, NULL), STALE_HANDLE);
    OK(bf_close(world));
    FAILS(bf_world_step(world, NULL), STALE_HANDLE);
    FAILS(bf_close(world), STALE_HANDLE);

    for (bf_status status = BF_OK; status <= BF_ERROR_NO_FRAME; status++) {
        CHECK(strcmp(bf_status_text(status), bf_status_text(-1)) != 0);
    }
    CHECK(bf_version().abi == BF_ABI_VERSION && bf_version().rules > 0);
}

static void a_box_lands_and_its_id_goes_stale(void) {
    bf_world *world = small_world();
    bf_force gravity = bf_default_force(BF_FORCE_GRAVITY);
    bf_body_id id = add_box(world);
    bf_body body;
    bf_event event;
    size_t count = 0;
    char text[64];

    OK(bf_world_add_force(world, &gravity, NULL));
    for (int tick = 0; tick < 100 && count == 0; tick++) {
        OK(bf_world_step(world, NULL));
        OK(bf_world_events(world, 0, &event, 1, &count));
    }
    CHECK(event.kind == BF_EVENT_CONTACT && event.body == id);
    CHECK(event.surface.kind == BF_SURFACE_EDGE && event.normal.y == -BF_ONE);
    for (int tick = 0; tick < 300; tick++) OK(bf_world_step(world, NULL));
    OK(bf_world_body(world, id, &body));
    CHECK(body.resting && body.blocked.bottom && body.position.y == 60 * BF_ONE);

    OK(bf_world_despawn_body(world, id));
    CHECK(add_box(world) != id);
    FAILS(bf_world_steer(world, id, at(1, 0)), UNKNOWN_ID);
    OK(bf_last_error(world, text, sizeof text));
    CHECK(strstr(text, "bodies") != NULL);
    free(world);
}

static void positions_come_in_bulk_and_states_restore(void) {
    bf_world *world = small_world();
    bf_particle particle;
    bf_vec2 positions[4];
    uint8_t saved[2048];
    size_t count = 0, length = 0;
    uint64_t before = 0, after = 1;

    ZERO(particle);
    for (int index = 0; index < 8; index++) {
        particle.position = at(index, 5);
        particle.velocity = at(0, 2);
        OK(bf_world_spawn(world, &particle));
    }
    FAILS(bf_world_spawn(world, &particle), FULL);
    OK(bf_world_digest(world, &before));
    FAILS(bf_world_save(world, saved, 10, &length), SHORT_BUFFER);
    OK(bf_world_save(world, saved, sizeof saved, &length));
    OK(bf_world_step(world, NULL));
    OK(bf_world_positions(world, 5, positions, 4, &count));
    CHECK(count == 3 && positions[2].x == 7 * BF_ONE && positions[2].y == 7 * BF_ONE);

    FAILS(bf_world_restore(world, saved, length - 1), TRUNCATED);
    OK(bf_world_restore(world, saved, length));
    OK(bf_world_digest(world, &after));
    CHECK(before == after);
    free(world);
}

static void a_client_sees_the_world_and_steers(void) {
    const size_t room_bytes = BF_ROOM_BYTES(9, 2, 0, 0, 1, 16);
    const size_t server_bytes = BF_CONNECTION_BYTES(room_bytes, 64, 64);
    bf_room room = {9, 2, 0, 0, 1, 16, {0}};
    bf_world *world = small_world();
    bf_label label = {add_box(world), "box", 0, {0}};
    bf_connection *server = NULL;
    bf_playback *client = NULL;
    uint8_t bytes[BF_DEFAULT_BUDGET], terrain[BF_MASK_BYTES(64, 64)] = {0};
    bf_region hill;
    bf_received received;
    bf_view view;
    bf_sent sent;
    bf_mask truth;
    size_t size = 0;

    OK(bf_connection_bytes(&room, 64, 64, &size));
    CHECK(size == server_bytes);
    OK(bf_connection_init(malloc(server_bytes), server_bytes, &room, 64, 64, &server));
    OK(bf_playback_init(malloc(room_bytes), room_bytes, &room, &client));
    OK(bf_connection_set_body(server, label.body));
    FAILS(bf_playback_view(client, 0, &view), NO_FRAME);

    ZERO(hill);
    hill.center = at(40, 50);
    hill.radius = BF_SCALAR(9.5);
    OK(bf_world_fill(world, &hill));
    OK(bf_connection_send(server, world, 0, &label, 1, bytes, sizeof bytes, &sent));
    FAILS(bf_playback_receive(client, bytes, sent.length - 1, 0, &received), TRUNCATED);
    OK(bf_playback_receive(client, bytes, sent.length, 0, &received));
    OK(bf_apply_tiles(terrain, sizeof terrain, 64, 64, received.tiles, received.tiles_length));
    OK(bf_world_terrain(world, &truth));
    CHECK(terrain[50 * 8 + 5] == 255 && memcmp(terrain, truth.bytes, sizeof terrain) == 0);
    OK(bf_playback_view(client, 0, &view));
    CHECK(view.bodies_length == 1 && strcmp(view.bodies[0].name, "box") == 0);

    bf_steer steer = bf_steer_next(0, bf_steer_from_keys(BF_KEY_DOWN | BF_KEY_RIGHT), received.ack);
    bf_body body;
    OK(bf_steer_encode(&steer, bytes, BF_STEER_MAX_BYTES));
    OK(bf_connection_receive(server, world, bytes, BF_STEER_MAX_BYTES, NULL));
    FAILS(bf_connection_receive(server, world, bytes, BF_STEER_MAX_BYTES, NULL), STALE_STEER);
    OK(bf_world_body(world, label.body, &body));
    CHECK(body.steer.x == 46340 && body.steer.y == 46340);
    free(client);
    free(server);
    free(world);
}

static void a_snapshot_goes_back_even_into_a_new_world(void) {
    bf_world *world = small_world();
    bf_setup setup = small_setup();
    bf_snapshot *snapshot = NULL;
    bf_region hill;
    bf_bool solid = 0;
    size_t bytes = 0;
    uint64_t before = 0, kept = 1, after = 2;

    ZERO(hill);
    hill.center = at(40, 50);
    hill.radius = BF_SCALAR(5);
    OK(bf_world_fill(world, &hill));
    add_box(world);
    OK(bf_world_digest(world, &before));
    OK(bf_snapshot_bytes(world, &bytes));
    CHECK(bytes == WORLD_BYTES);
    FAILS(bf_snapshot_init(world, bytes, world, &snapshot), BAD_ARGUMENT);
    OK(bf_snapshot_init(malloc(bytes), bytes, world, &snapshot));
    OK(bf_world_carve(world, &hill));
    OK(bf_world_step(world, NULL));
    OK(bf_snapshot_digest(snapshot, &kept));
    OK(bf_snapshot_restore(snapshot, world));
    OK(bf_world_digest(world, &after));
    CHECK(kept == before && after == before);

    OK(bf_world_init(world, bytes, &setup, &world));
    OK(bf_snapshot_forget(snapshot));
    OK(bf_snapshot_restore(snapshot, world));
    OK(bf_world_is_solid(world, hill.center, &solid));
    CHECK(solid);
    free(snapshot);
    free(world);
}

static void a_world_refuses_a_mask_that_it_lent(void) {
    bf_world *world = small_world();
    bf_setup setup = small_setup();
    bf_body body = bf_default_body();

    setup.terrain = BF_TERRAIN_WRITABLE;
    OK(bf_world_terrain(world, &setup.mask));
    FAILS(bf_world_spawn_sprite(world, &body, &setup.mask, NULL), BAD_ARGUMENT);
    FAILS(bf_world_set_sprite(world, add_box(world), &setup.mask), BAD_ARGUMENT);
    FAILS(bf_world_init(world, WORLD_BYTES, &setup, &world), BAD_ARGUMENT);
    OK(bf_world_step(world, NULL));
    free(world);
}

static void a_bad_tile_is_refused_and_none_is_applied(void) {
    uint8_t terrain[BF_MASK_BYTES(16, 16)] = {0};
    bf_tile tiles[2] = {{0, 0, {1}}, {1u << 16, 0, {1}}};

    FAILS(bf_apply_tiles(terrain, sizeof terrain, 16, 16, tiles, 2), BAD_ARGUMENT);
    CHECK(terrain[0] == 0);
    OK(bf_apply_tiles(terrain, sizeof terrain, 16, 16, tiles, 1));
    CHECK(terrain[0] == 0x80);
}

#define LEVEL_BYTES BF_MASK_BYTES(61, 64)
#define BORROWER_BYTES BF_WORLD_BYTES(8, 4, 2, 16, 0, 0, 0, 0)

// Makes a world on a new read-only mask, which it returns. The bits past the width are set too.
static uint8_t *borrow_level(bf_world *world, int floor) {
    uint8_t *level = (uint8_t *)calloc(LEVEL_BYTES, 1);
    bf_setup setup = bf_default_setup(61, 64, 8);

    memset(level + 8 * floor, 0xff, 8);
    setup.terrain = BF_TERRAIN_READ_ONLY;
    setup.mask.bytes = level;
    setup.mask.bytes_length = LEVEL_BYTES;
    setup.mask.width = 61;
    setup.mask.height = 64;
    OK(bf_world_init(world, BORROWER_BYTES, &setup, &world));
    return level;
}

static uint64_t digest_of(bf_world *world) {
    uint64_t digest = 0;
    OK(bf_world_digest(world, &digest));
    return digest;
}

static void a_snapshot_outlives_read_only_terrain(void) {
    bf_world *world = (bf_world *)malloc(BORROWER_BYTES), *roomy = small_world();
    uint8_t *level = borrow_level(world, 60), saved[2048];
    uint64_t first = digest_of(world), second, kept = 0;
    bf_snapshot *snapshot = NULL;
    size_t bytes = 0, length = 0;
    bf_mask terrain;

    OK(bf_snapshot_bytes(world, &bytes));
    CHECK(bytes == BORROWER_BYTES + LEVEL_BYTES);
    OK(bf_snapshot_init(malloc(bytes), bytes, world, &snapshot));
    OK(bf_world_step(world, NULL));
    OK(bf_snapshot_restore(snapshot, world));
    CHECK(digest_of(world) == first);

    // The world moves on to another level, and has no room for the first.
    free(level);
    level = borrow_level(world, 30);
    second = digest_of(world);
    OK(bf_snapshot_forget(snapshot));
    OK(bf_snapshot_digest(snapshot, &kept));
    OK(bf_snapshot_save(snapshot, saved, sizeof saved, &length));
    FAILS(bf_snapshot_restore(snapshot, world), NO_ROOM);
    CHECK(kept == first && second != first && digest_of(world) == second);
    OK(bf_snapshot_restore(snapshot, roomy));
    CHECK(digest_of(roomy) == first);

    // The second level is loaded again, at another address.
    OK(bf_snapshot_take(snapshot, world));
    uint8_t *again = borrow_level(world, 30);
    free(level);
    OK(bf_world_step(world, NULL));
    OK(bf_snapshot_forget(snapshot));
    OK(bf_snapshot_restore(snapshot, world));
    OK(bf_world_terrain(world, &terrain));
    CHECK(terrain.bytes == again && digest_of(world) == second);
    OK(bf_snapshot_take(snapshot, world));
    free(world);
    free(again);
    OK(bf_snapshot_digest(snapshot, &kept));
    CHECK(kept == second);
    free(snapshot);
    free(roomy);
}

static void a_snapshot_with_no_room_for_a_mask_points_to_it(void) {
    bf_world *world = (bf_world *)malloc(BORROWER_BYTES);
    uint8_t *first = borrow_level(world, 60), *second;
    bf_snapshot *snapshot = NULL;
    bf_mask terrain;

    OK(bf_snapshot_init(malloc(BORROWER_BYTES), BORROWER_BYTES, world, &snapshot));
    second = borrow_level(world, 30);
    OK(bf_snapshot_forget(snapshot));
    OK(bf_snapshot_restore(snapshot, world));
    OK(bf_world_terrain(world, &terrain));
    CHECK(terrain.bytes == first);
    free(snapshot);
    free(world);
    free(first);
    free(second);
}

int main(void) {
    a_bad_tile_is_refused_and_none_is_applied();
    a_snapshot_outlives_read_only_terrain();
    a_snapshot_with_no_room_for_a_mask_points_to_it();
    a_snapshot_goes_back_even_into_a_new_world();
    a_world_refuses_a_mask_that_it_lent();
    bad_blocks_and_handles_are_refused();
    a_box_lands_and_its_id_goes_stale();
    positions_come_in_bulk_and_states_restore();
    a_client_sees_the_world_and_steers();
    return failures > 0;
}
