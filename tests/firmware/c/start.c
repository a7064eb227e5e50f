// Start-up for a C or C++ program on a Cortex-M under QEMU, which ends as `main` does.

#include <stdint.h>

int main(void);

// The linker script defines these.
extern uint32_t stack_top[], zeros_start[], zeros_end[];
extern void (*const constructors_start[])(void), (*const constructors_end[])(void);

static void leave(int failed) {
    register uint32_t operation __asm__("r0") = 0x18;
    register uint32_t reason __asm__("r1") = failed ? 0x20023 : 0x20026;
    __asm__ volatile("bkpt 0xab" : "+r"(operation) : "r"(reason) : "memory");
}

static void fault(void) { leave(1); }

void keep(const char *format, ...) { (void)format; }

void reset(void) {
#ifdef __ARM_FP
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20; // Turns the floating-point unit on.
#endif
    for (volatile uint32_t *word = zeros_start; word < zeros_end; word++) *word = 0;
    for (void (*const *each)(void) = constructors_start; each < constructors_end; each++) (*each)();
    leave(main());
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
