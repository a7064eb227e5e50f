// bitfall for C++11 and Arduino: a world that owns its block, and short ways to write its values.
// Lengths are in pixels and times in ticks. For all else, hand `handle()` to the calls of bitfall.h.

#ifndef BITFALL_HPP
#define BITFALL_HPP

#include "bitfall.h"

namespace bitfall {

// Of constants, these link no float code.
constexpr bf_scalar scalar(double value) { return BF_SCALAR(value); }
constexpr bf_share share(double value) { return BF_SHARE(value); }
constexpr bf_vec2 vec2(double x, double y) { return bf_vec2{scalar(x), scalar(y)}; }
// From +x towards +y, so 270 is up.
constexpr bf_angle angle(double in_degrees) {
    return static_cast<bf_angle>(scalar(in_degrees / 360)) & 0xffff;
}

inline bf_force gravity(bf_vec2 acceleration, bf_scalar terminal = scalar(4)) {
    bf_force force = bf_default_force(BF_FORCE_GRAVITY);
    force.acceleration = acceleration;
    force.terminal = terminal;
    return force;
}

inline bf_force air(bf_share density) {
    bf_force force = bf_default_force(BF_FORCE_AIR);
    force.density = density;
    return force;
}

// Its particles shine for `life` ticks, and fade for `fade` more. With neither, they never die.
inline bf_material material(uint32_t life = 0, uint32_t fade = 0) {
    bf_material made = bf_default_material();
    made.life = life;
    made.fade = fade;
    return made;
}

inline bf_emitter emitter(bf_vec2 at, uint32_t material, bf_scalar rate) {
    bf_emitter made = {};
    made.spray.origin = at;
    made.spray.material = material;
    made.rate = rate;
    return made;
}

inline bf_effect effect(bf_effect_kind kind, uint32_t material = 0, uint32_t ticks = 0) {
    bf_effect made = {};
    made.kind = kind;
    made.material = material;
    made.ticks = ticks;
    return made;
}

inline bf_effect onDeath(uint32_t material, uint32_t count, bf_scalar speed, uint32_t sparks) {
    bf_effect made = effect(BF_EFFECT_ON_DEATH, material);
    made.count = count;
    made.speed = speed;
    made.sparks = sparks;
    return made;
}

inline bf_effect trail(uint32_t material, uint32_t every, uint32_t sparks) {
    bf_effect made = effect(BF_EFFECT_TRAIL, material, every);
    made.sparks = sparks;
    return made;
}

inline bf_effect cone(uint32_t emitter, bf_cone velocities) {
    bf_effect made = effect(BF_EFFECT_CONE);
    made.emitter = emitter;
    made.cone = velocities;
    return made;
}

template <size_t Materials>
bf_leds leds(uint32_t width, uint32_t height, uint32_t wiring, const bf_led_ramp (&colors)[Materials]) {
    bf_leds made = {};
    made.width = width;
    made.height = height;
    made.wiring = wiring;
    made.materials = colors;
    made.materials_length = Materials;
    return made;
}

// Make it a global or a static. A call that fails changes nothing, and `status` keeps the first failure.
template <uint32_t Particles, uint32_t Effects = 8, uint32_t Materials = 4, uint32_t Emitters = 2>
class World {
  public:
    World() = default;
    World(const World &) = delete;
    World &operator=(const World &) = delete;

    // Starts afresh, with no terrain and no room for events.
    bool begin(uint32_t width, uint32_t height, bf_edges edges = BF_EDGES_WALL, uint64_t seed = 1) {
        // Only a sketch that may ask for other edges links their code.
        return start(width, height, edges, seed, edges <= BF_EDGES_OPEN ? bf_world_init : initAnyEdges);
    }

    // These two give the new index or id.
    uint32_t addForce(const bf_force &force) {
        uint32_t index = UINT32_MAX;
        note(bf_world_add_force(world_, &force, &index));
        return index;
    }
    uint32_t addMaterial(const bf_material &material) {
        uint32_t id = UINT32_MAX;
        note(bf_world_add_material(world_, &material, &id));
        return id;
    }

    bool setForce(uint32_t index, const bf_force &force) { return note(bf_world_set_force(world_, index, &force)); }
    bool addEffect(const bf_effect &effect) { return note(bf_world_add_effect(world_, &effect)); }
    bool setEmitter(uint32_t slot, const bf_emitter &it) { return note(bf_world_set_emitter(world_, slot, &it)); }
    bool spray(const bf_spray &spray, uint32_t count) { return note(bf_world_spray(world_, &spray, count, nullptr)); }
    bool burst(const bf_burst &burst) { return note(bf_world_burst(world_, &burst, nullptr)); }
    bool step() { return note(bf_world_step(world_, nullptr)); }

    // Into an array of FastLED's CRGB, or of anything else that is three bytes: red, green and blue.
    template <typename Led, size_t Count> bool draw(const bf_leds &leds, Led (&chain)[Count]) {
        static_assert(sizeof(Led) == 3, "an LED must be three bytes");
        return note(bf_leds_draw(world_, &leds, reinterpret_cast<uint8_t *>(chain), sizeof chain));
    }

    bf_status status() const { return status_; }
    const char *statusText() const { return bf_status_text(status_); }
    bf_world *handle() const { return world_; }

  private:
    static bf_status initAnyEdges(void *block, size_t size, const bf_setup *setup, bf_world **world) {
        return bf_world_init_with(block, size, setup, nullptr, 0, world);
    }

    bool start(uint32_t width, uint32_t height, bf_edges edges, uint64_t seed, decltype(bf_world_init) *init) {
        bf_setup setup = bf_default_setup(width, height, Particles);
        setup.edges = edges;
        setup.seed = seed;
        setup.limits.effects = Effects;
        setup.limits.materials = Materials;
        setup.limits.emitters = Emitters;
        setup.limits.events = 0;
        status_ = BF_OK;
        return note(init(block_, sizeof block_, &setup, &world_)) &&
               (Effects == 0 || note(bf_world_link_effects(world_)));
    }

    bool note(bf_status status) {
        if (status_ == BF_OK) status_ = status;
        return status == BF_OK;
    }

    // ARM and RISC-V align these words to 8 bytes by themselves, but not every target does.
    alignas(BF_BLOCK_ALIGN) BF_DECLARE_BLOCK(block_, BF_WORLD_BYTES(Particles, Materials, Emitters, 0, 0, 0, 0, 0) +
                                                         Effects * BF_EFFECT_BYTES) = {};
    bf_world *world_ = nullptr;
    bf_status status_ = BF_OK;
};

} // namespace bitfall

#endif
