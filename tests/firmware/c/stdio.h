// For the manual's C on a board with no C library. What it would print is kept from the optimiser.

void keep(const char *format, ...);
#define printf keep
#define fprintf(stream, ...) keep(__VA_ARGS__)
