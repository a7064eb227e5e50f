// Rotation, polygons and joints through the C ABI, against closed forms.

#include "check.h"

#define NEAR(value, wanted, within) CHECK(abs((value) - BF_SCALAR(wanted)) <= BF_SCALAR(within))

static BF_DECLARE_BLOCK(block, BF_WORLD_BYTES(0, 4, 2, 16, 6, 0, 0, 0) + 6 * (BF_ROTATION_BYTES + BF_JOINT_BYTES) +
                                   BF_POLYGON_BYTES);

// With gravity 0.25 if it is `heavy`, and one material of mass 1.
static bf_world *make_world(int heavy) {
    const bf_limit limits[] = {{BF_STORE_BODIES, 6}, {BF_STORE_JOINTS, 6}, {BF_STORE_POLYGONS, 1}};
    bf_setup setup = bf_default_setup(200, 200, 0);
    bf_material material = bf_default_material();
    bf_force gravity = bf_default_force(BF_FORCE_GRAVITY);
    bf_world *world = NULL;
    FAILS(bf_world_init_all(block, sizeof block - 8, &setup, limits, 3, &world), SHORT_BLOCK);
    OK(bf_world_init_all(block, sizeof block, &setup, limits, 3, &world));
    OK(bf_world_add_material(world, &material, NULL));
    if (heavy) OK(bf_world_add_force(world, &gravity, NULL));
    return world;
}

static bf_vec2 at(int x, int y) {
    bf_vec2 point = {x * BF_ONE, y * BF_ONE};
    return point;
}

// Of radius 4 and mass 1, so its inertia is 8.
static bf_body_id add_wheel(bf_world *world, int x, int y) {
    bf_body wheel = bf_default_body();
    bf_body_id id = 0;
    wheel.shape = BF_SHAPE_DISC, wheel.radius = BF_SCALAR(4), wheel.position = at(x, y), wheel.rotates = 1;
    OK(bf_world_spawn_body(world, &wheel, &id));
    return id;
}

static bf_body after(bf_world *world, int ticks, bf_body_id id) {
    bf_body body = bf_default_body();
    for (int tick = 0; tick < ticks; tick++) OK(bf_world_step(world, NULL));
    OK(bf_world_body(world, id, &body));
    return body;
}

static void a_wheel_is_spun_in_three_ways(void) {
    const double turn = 6.283185307;
    bf_world *world = make_world(0);
    bf_body_id set = add_wheel(world, 20, 20), struck = add_wheel(world, 20, 60), twisted = add_wheel(world, 20, 99);
    OK(bf_world_set_spin(world, set, 1024));
    OK(bf_world_impulse_at(world, struck, at(1, 0), at(20, 58)));
    OK(bf_world_set_torque(world, twisted, BF_SCALAR(0.125)));
    CHECK(after(world, 16, set).angle == 16384);
    NEAR((bf_scalar)after(world, 0, struck).spin, 2 / 8.0 / turn, 0.0001);
    NEAR(after(world, 0, struck).position.x, 36, 0.01);
    NEAR((bf_scalar)after(world, 0, twisted).spin, 16 * 0.125 / 8 / turn, 0.0003);
}

static void a_polygon_is_kept_about_its_centre_of_mass(void) {
    const bf_vec2 wedge[] = {at(0, 0), at(12, 0), at(0, -6)}, dart[] = {at(0, 0), at(9, 0), at(2, 2), at(0, 9)};
    bf_world *world = make_world(1);
    bf_body body = bf_default_body();
    bf_vec2 center = {0, 0}, corners[8];
    bf_body_id id = 0;
    size_t count = 0;

    FAILS(bf_world_add_polygon(world, dart, 4, &body.polygon, NULL), BAD_SHAPE);
    FAILS(bf_world_add_polygon(world, wedge, 2, &body.polygon, NULL), BAD_SHAPE);
    OK(bf_world_add_polygon(world, wedge, 3, &body.polygon, &center));
    CHECK(center.x == BF_SCALAR(4) && center.y == BF_SCALAR(-2));
    OK(bf_world_polygon(world, body.polygon, corners, 8, &count));
    CHECK(count == 3 && corners[0].x + corners[1].x + corners[2].x == 0);
    body.shape = BF_SHAPE_POLYGON, body.position = at(50, 190);
    OK(bf_world_spawn_body(world, &body, &id));
    NEAR(after(world, 120, id).position.y, 198, 0.5);
    CHECK(after(world, 0, id).resting && after(world, 0, id).polygon == body.polygon);
}

static void a_rod_bears_a_weight_and_a_weak_one_breaks(void) {
    bf_world *world = make_world(1);
    bf_joint rod, found[2];
    bf_joint_id strong = 0, weak = 0;
    bf_event events[16];
    size_t count = 0;
    int broke = 0;
    ZERO(rod);

    rod.kind = BF_JOINT_DISTANCE, rod.a = add_wheel(world, 50, 50), rod.from = at(50, 50), rod.to = at(50, 20);
    rod.has_break_at = 1, rod.break_at = BF_SCALAR(0.1);
    OK(bf_world_add_joint(world, &rod, &weak));
    rod.a = add_wheel(world, 90, 50), rod.from = at(90, 50), rod.to = at(90, 20), rod.has_break_at = 0;
    OK(bf_world_add_joint(world, &rod, &strong));
    for (int tick = 0; tick < 10; tick++) {
        OK(bf_world_step(world, NULL));
        OK(bf_world_events(world, 0, events, 16, &count));
        while (count--) broke += events[count].kind == BF_EVENT_BROKE && events[count].joint == weak;
    }
    CHECK(broke == 1);
    FAILS(bf_world_joint(world, weak, found), UNKNOWN_ID);
    OK(bf_world_joints(world, 0, found, 2, &count));
    CHECK(count == 1 && found[0].id == strong && found[0].a == rod.a && !found[0].has_b);
    NEAR(found[0].load, 0.25, 0.01);

    OK(bf_world_set_target(world, strong, at(90, 18)));
    NEAR(after(world, 100, rod.a).position.y, 48, 0.1);
    OK(bf_world_remove_joint(world, strong));
    FAILS(bf_world_remove_joint(world, strong), UNKNOWN_ID);
    NEAR(after(world, 10, rod.a).position.y, 48 + 13.75, 0.1);
    rod.has_motor = 1;
    FAILS(bf_world_add_joint(world, &rod, NULL), BAD_ARGUMENT);
}

static void a_motor_turns_a_hinge_to_its_limit(void) {
    const bf_motor motor = {BF_SCALAR(0.01), BF_SCALAR(10)};
    bf_world *world = make_world(1);
    bf_joint hinge;
    bf_joint_id id = 0;
    ZERO(hinge);

    hinge.a = add_wheel(world, 50, 50), hinge.from = hinge.to = at(50, 50);
    hinge.has_limits = 1, hinge.limits.max = BF_SCALAR(1.5);
    OK(bf_world_add_joint(world, &hinge, &id));
    OK(bf_world_set_motor(world, id, &motor));
    for (int wanted = 1; wanted <= 2; wanted++) {
        NEAR(after(world, 100, hinge.a).position.y, 50, 0.1);
        OK(bf_world_joint(world, id, &hinge));
        NEAR(hinge.angle, wanted == 1 ? 1 : 1.5, 0.02);
    }
    CHECK(hinge.has_motor && hinge.motor.spin == motor.spin && hinge.limits.max == BF_SCALAR(1.5));
}

static void a_chain_hangs_at_its_length(void) {
    bf_world *world = make_world(1);
    bf_chain rope = bf_default_chain();
    bf_body_id last = 0;
    rope.from = at(100, 10), rope.to = at(100, 50), rope.links = 7;
    FAILS(bf_world_add_chain(world, &rope, &last), FULL);
    rope.links = 4;
    OK(bf_world_add_chain(world, &rope, &last));
    NEAR(after(world, 100, last).position.y, 45, 0.5);
}

static void a_rod_lights_the_leds_between_its_points(void) {
    bf_world *world = make_world(0);
    uint8_t rgb[16 * 3] = {0};
    bf_joint rod;
    bf_leds strip;
    ZERO(rod), ZERO(strip);

    rod.kind = BF_JOINT_DISTANCE, rod.a = add_wheel(world, 10, 50), rod.from = at(10, 50), rod.to = at(3, 50);
    strip.width = 16, strip.height = 1, strip.top = 50;
    OK(bf_world_add_joint(world, &rod, NULL));
    OK(bf_leds_paint_joints(world, &strip, 0x090000, rgb, sizeof rgb));
    for (int led = 0; led < 16; led++) CHECK(rgb[3 * led] == (led >= 3 && led <= 10 ? 9 : 0));
}

int main(void) {
    a_wheel_is_spun_in_three_ways();
    a_polygon_is_kept_about_its_centre_of_mass();
    a_rod_bears_a_weight_and_a_weak_one_breaks();
    a_motor_turns_a_hinge_to_its_limit();
    a_chain_hangs_at_its_length();
    a_rod_lights_the_leds_between_its_points();
    return failures != 0;
}
