// What firmware needs of the C ABI: effects, LEDs, forces of its own, and writing recordings.

#include "check.h"

#define WORLD_BYTES (BF_WORLD_BYTES(64, 4, 2, 16, 0, 0, 0, 0) + 4 * BF_EFFECT_BYTES)

static bf_world *make_world(uint64_t *block, uint32_t width, uint32_t height) {
    bf_setup setup = bf_default_setup(width, height, 64);
    bf_material material = bf_default_material();
    bf_world *world = NULL;
    setup.limits.effects = 4;
    OK(bf_world_init(block, WORLD_BYTES, &setup, &world));
    OK(bf_world_add_material(world, &material, NULL));
    material.life = 3;
    OK(bf_world_add_material(world, &material, NULL));
    return world;
}

static void a_rocket_bursts_and_lights_a_serpentine_matrix(void) {
    static BF_DECLARE_BLOCK(block, WORLD_BYTES);
    const bf_led_ramp colors[] = {{1, {{100, 20, 1}}}};
    const bf_cone right = {0, 0, BF_SCALAR(1), BF_SCALAR(1)};
    bf_world *world = make_world(block, 4, 2);
    uint8_t rgb[24] = {0}, wanted[24] = {0};
    bf_effect burst;
    bf_spray pad;
    bf_leds leds;
    ZERO(burst), ZERO(pad), ZERO(leds);

    burst.kind = BF_EFFECT_ON_DEATH, burst.material = 1, burst.count = 3;
    pad.origin.x = BF_SCALAR(0.5), pad.origin.y = BF_SCALAR(1.5), pad.material = 1;
    OK(bf_world_add_effect(world, &burst));
    OK(bf_world_fan(world, &pad, &right, 1, NULL));
    for (int tick = 0; tick < 3; tick++) OK(bf_world_step(world, NULL));
    OK(bf_world_remove_particle(world, 2));
    FAILS(bf_world_remove_particle(world, 2), UNKNOWN_ID);

    leds.width = 4, leds.height = 2, leds.wiring = BF_WIRING_SERPENTINE;
    leds.materials = colors, leds.materials_length = 1;
    FAILS(bf_leds_draw(world, &leds, rgb, 23), SHORT_BUFFER);
    OK(bf_leds_draw(world, &leds, rgb, sizeof rgb));
    OK(bf_leds_paint_terrain(world, &leds, 0xffffff, rgb, sizeof rgb));
    OK(bf_leds_paint_solids(world, &leds, 0xffffff, rgb, sizeof rgb));
    // Two sparks in column 2 of the row that runs backwards.
    wanted[15] = 200, wanted[16] = 40, wanted[17] = 2;
    CHECK(memcmp(rgb, wanted, sizeof rgb) == 0);
    leds.wiring = 16;
    FAILS(bf_leds_draw(world, &leds, rgb, sizeof rgb), BAD_ARGUMENT);
}

typedef struct {
    uint8_t bytes[4096];
    size_t length, room;
} tape;

static bf_bool append(void *context, const uint8_t *bytes, size_t length) {
    tape *to = (tape *)context;
    if (to->length + length > to->room) return 0;
    memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
    return 1;
}

// Against the velocity, by a share that the context gives.
static void brake(void *context, const bf_user_subject *subject, bf_vec2 *acceleration) {
    acceleration->x = -subject->velocity.x / *(int *)context;
}

static void a_run_with_a_users_force_is_recorded_and_replayed(void) {
    static BF_DECLARE_BLOCK(block, WORLD_BYTES);
    static BF_DECLARE_BLOCK(other, WORLD_BYTES);
    static BF_DECLARE_BLOCK(place, BF_PLAYER_BYTES);
    static tape recording;
    int divisor = 2;
    const bf_user_force forces[] = {{brake, &divisor}}, none = {NULL, NULL};
    bf_world *world = make_world(block, 64, 64), *desktop = make_world(other, 9, 9);
    bf_player *player = NULL;
    uint64_t digest = 0, replayed = 1;
    size_t count = 0;
    bf_bool more = 1;
    bf_particle ball;
    ZERO(ball);

    recording.room = sizeof recording.bytes;
    FAILS(bf_recording_finish(world, NULL), RECORDING);
    OK(bf_recording_start(world, append, &recording, 3));
    FAILS(bf_recording_start(world, append, &recording, 3), RECORDING);
    ball.velocity.x = BF_SCALAR(16);
    OK(bf_world_spawn(world, &ball));
    FAILS(bf_world_add_user_force(world, 8, NULL), BAD_ARGUMENT);
    OK(bf_world_add_user_force(world, 0, NULL));
    FAILS(bf_world_step(world, NULL), MISSING_FORCE);
    FAILS(bf_world_step_user_forces(world, &none, 1, NULL), NULL);
    for (int tick = 0; tick < 4; tick++) OK(bf_world_step_user_forces(world, forces, 1, NULL));
    FAILS(bf_world_restore(world, recording.bytes, recording.length), RECORDING);
    OK(bf_recording_finish(world, &digest));

    OK(bf_player_start(desktop, recording.bytes, recording.length, place, sizeof place, &player));
    while (more && !failures) OK(bf_player_advance_user_forces(player, desktop, forces, 1, &more));
    OK(bf_world_digest(desktop, &replayed));
    OK(bf_world_particles(desktop, 0, &ball, 1, &count));
    CHECK(replayed == digest && ball.position.x == BF_SCALAR(8 + 4 + 2 + 1));

    // A full tape ends the recording, and not the run.
    recording.length = 0, recording.room = 600;
    OK(bf_recording_start(world, append, &recording, 1));
    for (int tick = 0; tick < 40; tick++) OK(bf_world_step_user_forces(world, forces, 1, NULL));
    FAILS(bf_recording_finish(world, NULL), WRITE_FAILED);
}

int main(void) {
    a_rocket_bursts_and_lights_a_serpentine_matrix();
    a_run_with_a_users_force_is_recorded_and_replayed();
    return failures != 0;
}
