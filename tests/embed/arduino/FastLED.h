// Stands in for the Arduino core and FastLED: just what the sketch calls, with their signatures.

#include <stdint.h>

struct CRGB {
    uint8_t r, g, b;
};
enum EOrder { GRB = 0102 };
template <uint8_t Pin, EOrder Order> class WS2812B {};

extern struct CFastLED {
    CRGB *chain;
    int count;

    template <template <uint8_t, EOrder> class Chipset, uint8_t Pin, EOrder Order>
    void addLeds(CRGB *data, int length) {
        chain = data;
        count = length;
    }
    void setBrightness(uint8_t) {}
    void show() {}
} FastLED;

extern struct HardwareSerial {
    const char *last;

    void begin(unsigned long) {}
    void println(const char *line) { last = line; }
} Serial;

inline void delay(unsigned long) {}
