INCLUDE mps2-an386.x
ENTRY(reset)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > FLASH
  .recording : { recording_start = .; KEEP(*(.recording)) recording_end = .; } > FLASH
  .data : { *(.data .data.*) } > RAM
  .bss : ALIGN(8) { zeros_start = .; *(.bss .bss.*) . = ALIGN(4); zeros_end = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}

ASSERT(SIZEOF(.data) == 0, "the library must have no global state")
