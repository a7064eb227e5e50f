/* A micro:bit to which QEMU gives more memory. */
MEMORY {
  FLASH : ORIGIN = 0, LENGTH = 1M
  RAM : ORIGIN = 0x20000000, LENGTH = 512K
}
