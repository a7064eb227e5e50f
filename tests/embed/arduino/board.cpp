// Runs the sketch for 300 frames. It fails on any message, or unless a rocket has burst.

#include "Fireworks.ino"

CFastLED FastLED;
HardwareSerial Serial;

extern "C" int main() {
    int most_lit = 0;
    setup();
    for (int frame = 0; frame < 300; frame++) {
        loop();
        int lit = 0;
        for (int led = 0; led < FastLED.count; led++) lit += FastLED.chain[led].r > 32;
        if (lit > most_lit) most_lit = lit;
    }
    return Serial.last != nullptr || most_lit < 30;
}
