/* QEMU loads .data where it runs, so the start-up copies nothing. */
INCLUDE mps2-an386.x
ENTRY(reset)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > FLASH
  .init_array : { constructors_start = .; KEEP(*(.init_array*)) constructors_end = .; } > FLASH
  .data : { *(.data .data.*) } > RAM
  .bss : ALIGN(8) { zeros_start = .; *(.bss .bss.*) . = ALIGN(4); zeros_end = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
