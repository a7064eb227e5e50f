// Upright bodies from C. It must link no code for rotation, and so refuse a world that allows it.

#include "bitfall.h"

static BF_DECLARE_BLOCK(block, BF_WORLD_BYTES(0, 4, 2, 16, 4, 0, 0, 0) + 4 * BF_ROTATION_BYTES);

int main(void) {
    bf_setup setup = bf_default_setup(64, 64, 0);
    bf_force gravity = bf_default_force(BF_FORCE_GRAVITY);
    bf_material wood = bf_default_material();
    bf_body disc = bf_default_body();
    bf_world *world;

    setup.limits.bodies = 4, setup.limits.rotation = 1;
    if (bf_world_init(block, sizeof block, &setup, &world) != BF_ERROR_NOT_LINKED) return 1;
    setup.limits.rotation = 0;
    bf_status status = bf_world_init(block, sizeof block, &setup, &world);
    if (!status) status = bf_world_add_force(world, &gravity, NULL);
    if (!status) status = bf_world_add_material(world, &wood, &disc.material);
    disc.shape = BF_SHAPE_DISC, disc.radius = BF_SCALAR(3);
    for (int index = 1; index <= 4 && !status; index++) {
        disc.position = (bf_vec2){index * BF_SCALAR(10), BF_SCALAR(10)};
        status = bf_world_spawn_body(world, &disc, &disc.id);
    }
    for (int tick = 0; tick < 300 && !status; tick++) status = bf_world_step(world, NULL);
    if (!status) status = bf_world_body(world, disc.id, &disc);
    return status || disc.position.y < BF_SCALAR(60);
}
