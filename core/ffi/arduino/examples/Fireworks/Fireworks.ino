// Fireworks on a serpentine matrix of 16 x 16 WS2812B LEDs.

#include <FastLED.h>
#include <bitfall.hpp>

constexpr int DATA_PIN = 6, SIDE = 16;

// For each material, in the order in which they are added.
const bf_led_ramp COLORS[] = {
    {1, {{255, 255, 255}}},
    {3, {{255, 240, 160}, {255, 96, 0}, {128, 0, 32}}},
    {1, {{24, 24, 40}}},
};

CRGB chain[SIDE * SIDE];
bitfall::World<120> world;
bf_leds panel = bitfall::leds(SIDE, SIDE, BF_WIRING_SERPENTINE, COLORS);

void setup() {
    using namespace bitfall;
    Serial.begin(115200);
    FastLED.addLeds<WS2812B, DATA_PIN, GRB>(chain, SIDE * SIDE);
    FastLED.setBrightness(48);
    panel.kept = 160;

    world.begin(SIDE, SIDE, BF_EDGES_OPEN);
    world.addForce(gravity(vec2(0, 0.004)));
    const uint32_t rocket = world.addMaterial(material(28));
    const uint32_t spark = world.addMaterial(material(5, 45));
    const uint32_t smoke = world.addMaterial(material(0, 20));
    world.addEffect(effect(BF_EFFECT_LIFE_SPREAD, rocket, 12));
    world.addEffect(trail(rocket, 3, smoke));
    world.addEffect(onDeath(rocket, 40, scalar(0.22), spark));
    world.addEffect(cone(0, bf_cone{angle(270), angle(15), scalar(0.32), scalar(0.4)}));
    world.setEmitter(0, emitter(vec2(SIDE / 2, SIDE - 0.5), rocket, scalar(0.02)));
}

void loop() {
    world.step();
    world.draw(panel, chain);
    if (world.status() != BF_OK) Serial.println(world.statusText());
    FastLED.show();
    delay(16);
}
