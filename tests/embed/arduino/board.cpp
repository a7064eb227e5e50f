// Runs the sketch for 300 frames. It fails on any message, or unless a rocket has burst and a ring can be made.

#include "Fireworks.ino"

CFastLED FastLED;
HardwareSerial Serial;
bitfall::World<1> ring;

extern "C" int main() {
    int most_lit = 0;
    setup();
    for (int frame = 0; frame < 300; frame++) {
        loop();
        int lit = 0;
        for (int led = 0; led < FastLED.count; led++) lit += FastLED.chain[led].r > 32;
        if (lit > most_lit) most_lit = lit;
    }
    return Serial.last != nullptr || most_lit < 30 || !ring.begin(60, 1, BF_EDGES_WRAP) || !ring.step();
}
