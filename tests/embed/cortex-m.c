// Start-up for the replay example on a Cortex-M under QEMU, with the recording in flash.

#include "bitfall.h"

bf_status play(const uint8_t *recording, size_t length, char *text, size_t capacity);

// The linker script defines these.
extern uint32_t stack_top[], zeros_start[], zeros_end[];
extern const uint8_t recording_start[], recording_end[];

__asm__(".section .recording, \"a\"\n.incbin \"input\"\n.text");

enum { WRITE_TEXT = 0x04, EXIT = 0x18, EXIT_DONE = 0x20026, EXIT_FAILED = 0x20023 };

static void semihost(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void fault(void) { semihost(EXIT, EXIT_FAILED); }

void reset(void) {
    char text[128];
    for (uint32_t *word = zeros_start; word < zeros_end; word++) *word = 0;
    size_t length = (size_t)(recording_end - recording_start);
    bf_status status = play(recording_start, length, text, sizeof text);
    semihost(WRITE_TEXT, (uintptr_t)text);
    semihost(EXIT, status == BF_OK ? EXIT_DONE : EXIT_FAILED);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
