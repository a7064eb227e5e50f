// Plays a recording and prints its digest. With no C library it offers `play` to a firmware.

#include "bitfall.h"

// Room for the golden recordings. A desktop program could ask bf_world_bytes and call malloc.
static BF_DECLARE_BLOCK(world_block, BF_WORLD_BYTES(256, 32, 16, 512, 32, 1024, 64, 32768) +
                                         32 * (BF_ROTATION_BYTES + BF_JOINT_BYTES + BF_POLYGON_BYTES));
static BF_DECLARE_BLOCK(player_block, BF_PLAYER_BYTES);

// Leaves the digest as 16 hex digits in `text`, which holds at least 17, or else the error.
bf_status play(const uint8_t *recording, size_t length, char *text, size_t capacity) {
    bf_setup setup;
    bf_world *world = NULL;
    bf_player *player = NULL;
    bf_bool more = 1;
    uint64_t digest = 0;

    bf_status status = bf_inspect(recording, length, &setup);
    if (status == BF_OK) status = bf_world_init_all(world_block, sizeof world_block, &setup, NULL, 0, &world);
    if (status != BF_OK) {
        const char *reason = bf_status_text(status);
        while (--capacity > 0 && *reason) *text++ = *reason++;
        *text = 0;
        return status;
    }
    status = bf_player_start(world, recording, length, player_block, sizeof player_block, &player);
    while (status == BF_OK && more) status = bf_player_advance(player, world, &more);
    if (status != BF_OK) {
        bf_last_error(player ? (void *)player : world, text, capacity);
        return status;
    }
    status = bf_world_digest(world, &digest);
    for (int digit = 15; digit >= 0; digit--, digest >>= 4) {
        text[digit] = "0123456789abcdef"[digest & 15];
    }
    text[16] = 0;
    return status;
}

#if __STDC_HOSTED__
#include <stdio.h>

int main(int argc, char **argv) {
    static uint8_t recording[1 << 20];
    char text[128];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: replay RECORDING, a file that can be read\n");
        return 2;
    }
    size_t length = fread(recording, 1, sizeof recording, file);
    fclose(file);
    bf_status status = play(recording, length, text, sizeof text);
    fprintf(status == BF_OK ? stdout : stderr, "%s\n", text);
    return status != BF_OK;
}
#endif
