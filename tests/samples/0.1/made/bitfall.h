#ifndef BITFALL_H
#define BITFALL_H
#include <stddef.h>
#include <stdint.h>
#define BF_DECLARE_BLOCK(name, bytes) uint64_t name[((bytes) + 7) / 8]
#define BF_MASK_BYTES(width, height) (((size_t)(width) + 7) / 8 * (height))
#define BF_WORLD_BYTES(particles, materials, emitters, events, bodies, sprite_bytes, segments, terrain_bytes) \
    (BF_WORLD_BASE_BYTES + (size_t)(particles) * BF_PARTICLE_BYTES + \
     ((size_t)(materials) + (emitters) + (events) + (segments)) * BF_SLOT_BYTES + \
     (size_t)(bodies) * BF_BODY_BYTES + (sprite_bytes) + (terrain_bytes))
#define BF_ROOM_BYTES(frames, bodies, particles, events, exact, tiles) \
    (BF_ROOM_BASE_BYTES + (size_t)(tiles) * BF_ITEM_BYTES * 2 + \
     ((size_t)(frames) + 3) * BF_ITEM_BYTES * (2 + (size_t)(bodies) * 2 + (particles) + (events) + (exact)))
#define BF_CONNECTION_BYTES(room_bytes, width, height) \
    ((room_bytes) + BF_MASK_BYTES(width, height) * 2 + ((width) ? BF_TILE_QUEUE_BYTES : 0))
#define BF_SCALAR(value) ((bf_scalar)((value) * (double)BF_ONE + ((value) < 0 ? -0.5 : 0.5)))
#define BF_SHARE(value) ((bf_share)((value) * (double)BF_SHARE_ONE + 0.5))
#define BF_ABI_VERSION 1
#define BF_BLOCK_ALIGN 8
#define BF_NAME_MAX_BYTES 31
#define BF_ROOM_BASE_BYTES 2048
#define BF_ITEM_BYTES 40
#define BF_STEER_MAX_BYTES 16
#define BF_SEQ_MAX 2147483647
#define BF_DEFAULT_BUDGET 1200
#define BF_WORLD_BASE_BYTES 1536
#define BF_PARTICLE_BYTES 20
#define BF_SLOT_BYTES 80
#define BF_BODY_BYTES 384
#define BF_SCRATCH_BYTES 1048576
#define BF_PLAYER_BYTES 256
#define BF_TILE_QUEUE_BYTES 16384
#define BF_INBOX_BYTES 128
typedef struct bf_connection bf_connection;
typedef struct bf_inbox bf_inbox;
typedef struct bf_playback bf_playback;
typedef struct bf_player bf_player;
typedef struct bf_receiver bf_receiver;
typedef struct bf_sender bf_sender;
typedef struct bf_snapshot bf_snapshot;
typedef struct bf_world bf_world;
typedef int32_t bf_status;
typedef struct bf_versions {
    uint32_t abi;
    uint32_t rules;
    uint32_t reserved[6];
} bf_versions;
typedef int32_t bf_scalar;
typedef uint32_t bf_share;
typedef uint32_t bf_angle;
typedef struct bf_precision {
    uint32_t position;
    uint32_t angle;
    uint32_t velocity;
} bf_precision;
typedef struct bf_vec2 {
    bf_scalar x;
    bf_scalar y;
} bf_vec2;
typedef uint32_t bf_bool;
typedef struct bf_frame_body {
    uint32_t id;
    uint32_t generation;
    struct bf_vec2 position;
    bf_bool has_velocity;
    struct bf_vec2 velocity;
    bf_angle angle;
    uint32_t flags;
    uint32_t teleports;
    uint8_t user[4];
    char name[32];
    uint32_t reserved[7];
} bf_frame_body;
typedef struct bf_frame_particle {
    struct bf_vec2 position;
    bf_share alpha;
    uint32_t tag;
    uint32_t reserved[2];
} bf_frame_particle;
typedef struct bf_frame_event {
    uint32_t tick;
    struct bf_vec2 position;
    uint32_t kind;
    uint8_t data[8];
    uint32_t reserved[2];
} bf_frame_event;
typedef struct bf_exact {
    uint32_t id;
    uint32_t generation;
    struct bf_vec2 position;
    struct bf_vec2 velocity;
    uint32_t reserved[2];
} bf_exact;
typedef struct bf_tile {
    uint32_t x;
    uint32_t y;
    uint16_t rows[16];
} bf_tile;
typedef struct bf_frame {
    uint32_t number;
    uint32_t time_ms;
    uint32_t tick;
    uint32_t steer;
    struct bf_precision precision;
    uint32_t omitted_first;
    uint32_t omitted_span;
    uint32_t first_event;
    uint32_t reserved[12];
    const struct bf_frame_body *bodies;
    size_t bodies_length;
    const struct bf_frame_particle *particles;
    size_t particles_length;
    const struct bf_frame_event *events;
    size_t events_length;
    const struct bf_exact *exact;
    size_t exact_length;
    const struct bf_tile *tiles;
    size_t tiles_length;
} bf_frame;
typedef struct bf_room {
    uint32_t frames;
    uint32_t bodies;
    uint32_t particles;
    uint32_t events;
    uint32_t exact;
    uint32_t tiles;
    uint32_t reserved[6];
} bf_room;
typedef struct bf_limits {
    uint32_t particles;
    uint32_t materials;
    uint32_t emitters;
    uint32_t events;
    uint32_t bodies;
    uint32_t sprite_bytes;
    uint32_t segments;
    uint32_t reserved[5];
} bf_limits;
typedef uint32_t bf_edges;
typedef uint32_t bf_terrain;
typedef struct bf_mask {
    const uint8_t *bytes;
    size_t bytes_length;
    uint32_t width;
    uint32_t height;
} bf_mask;
typedef struct bf_setup {
    uint64_t seed;
    uint32_t width;
    uint32_t height;
    struct bf_limits limits;
    bf_edges edges;
    bf_terrain terrain;
    struct bf_mask mask;
    uint32_t reserved[8];
} bf_setup;
typedef struct bf_dropped {
    uint32_t particles;
    uint32_t events;
    uint32_t reserved[2];
} bf_dropped;
typedef uint32_t bf_force_kind;
typedef struct bf_force {
    bf_force_kind kind;
    bf_share density;
    struct bf_vec2 acceleration;
    bf_scalar terminal;
    struct bf_vec2 velocity;
    struct bf_vec2 center;
    bf_scalar strength;
    bf_scalar radius;
    uint32_t reserved[5];
} bf_force;
typedef struct bf_material {
    bf_scalar mass;
    bf_share bounce;
    bf_share friction;
    bf_scalar grip;
    uint32_t life;
    uint32_t fade;
    uint32_t reserved[4];
} bf_material;
typedef uint32_t bf_body_id;
typedef uint32_t bf_shape;
typedef struct bf_sides {
    bf_bool left;
    bf_bool right;
    bf_bool top;
    bf_bool bottom;
} bf_sides;
typedef struct bf_body {
    bf_body_id id;
    bf_shape shape;
    struct bf_vec2 size;
    bf_scalar radius;
    struct bf_vec2 position;
    struct bf_vec2 velocity;
    uint32_t material;
    bf_bool has_mass;
    bf_scalar mass;
    bf_angle angle;
    bf_angle spin;
    bf_angle turn_rate;
    struct bf_vec2 steer;
    bf_scalar thrust;
    bf_scalar step_height;
    uint32_t layers;
    uint32_t mask;
    bf_bool kinematic;
    bf_bool sensor;
    bf_bool one_way;
    bf_bool hits_terrain;
    bf_bool hits_particles;
    bf_bool destructible;
    uint32_t flags;
    uint8_t user[4];
    bf_bool resting;
    struct bf_sides blocked;
    uint32_t teleports;
    uint32_t reserved[8];
} bf_body;
typedef struct bf_debris {
    uint32_t material;
    bf_scalar speed;
    uint32_t tag;
    uint32_t reserved[3];
} bf_debris;
typedef struct bf_spray {
    struct bf_vec2 origin;
    struct bf_vec2 size;
    struct bf_vec2 velocity;
    bf_scalar spread;
    uint32_t material;
    uint32_t tag;
    uint32_t reserved[7];
} bf_spray;
typedef struct bf_emitter {
    struct bf_spray spray;
    bf_scalar rate;
    bf_bool has_ticks;
    uint32_t ticks;
    uint32_t reserved[3];
} bf_emitter;
typedef struct bf_particle {
    struct bf_vec2 position;
    struct bf_vec2 velocity;
    uint32_t material;
    uint32_t tag;
    bf_share alpha;
    bf_bool resting;
    uint32_t reserved[2];
} bf_particle;
typedef struct bf_burst {
    struct bf_vec2 center;
    uint32_t count;
    bf_scalar speed;
    uint32_t material;
    uint32_t tag;
    bf_scalar reach;
    bf_scalar push;
    uint32_t reserved[4];
} bf_burst;
typedef struct bf_explosion {
    struct bf_vec2 center;
    bf_scalar radius;
    bf_scalar reach;
    bf_scalar push;
    bf_bool has_debris;
    struct bf_debris debris;
    uint32_t reserved[4];
} bf_explosion;
typedef uint32_t bf_region_kind;
typedef struct bf_region {
    bf_region_kind kind;
    struct bf_vec2 center;
    bf_scalar radius;
    struct bf_vec2 origin;
    struct bf_vec2 size;
    uint32_t reserved[4];
} bf_region;
typedef struct bf_segment {
    struct bf_vec2 from;
    struct bf_vec2 to;
    bf_bool encloses;
    bf_bool one_way;
    uint32_t reserved[6];
} bf_segment;
typedef struct bf_info {
    uint32_t width;
    uint32_t height;
    uint32_t tick;
    uint32_t particles;
    uint32_t bodies;
    uint32_t events;
    uint32_t segments;
    struct bf_limits limits;
    uint32_t reserved[9];
} bf_info;
typedef uint32_t bf_event_kind;
typedef uint32_t bf_surface_kind;
typedef struct bf_surface {
    bf_surface_kind kind;
    uint32_t id;
} bf_surface;
typedef struct bf_event {
    bf_event_kind kind;
    struct bf_vec2 point;
    struct bf_vec2 normal;
    struct bf_vec2 velocity;
    bf_scalar speed;
    struct bf_surface surface;
    bf_body_id body;
    bf_share time;
    bf_bool solid;
    uint32_t material;
    uint32_t tag;
    uint32_t reserved[5];
} bf_event;
typedef struct bf_ray_hit {
    struct bf_surface surface;
    struct bf_vec2 point;
    struct bf_vec2 normal;
    bf_share fraction;
    uint32_t reserved[3];
} bf_ray_hit;
typedef struct bf_connection_settings {
    struct bf_precision precision;
    bf_bool velocities;
    uint32_t event_ticks;
    uint32_t reserved[11];
} bf_connection_settings;
typedef struct bf_label {
    bf_body_id body;
    char name[32];
    bf_bool hidden;
    uint32_t reserved[6];
} bf_label;
typedef struct bf_counts {
    uint32_t bodies;
    uint32_t particles;
    uint32_t events;
    uint32_t exact;
    uint32_t tiles;
    uint32_t reserved[3];
} bf_counts;
typedef struct bf_sent {
    uint32_t length;
    uint32_t number;
    uint32_t baseline;
    struct bf_counts left_out;
    uint32_t reserved[5];
} bf_sent;
typedef struct bf_steer {
    uint32_t sequence;
    uint32_t ack;
    struct bf_vec2 vector;
    uint32_t buttons;
    uint32_t reserved[3];
} bf_steer;
typedef uint32_t bf_arrival;
typedef struct bf_received {
    bf_arrival arrival;
    uint32_t ack;
    uint32_t number;
    uint32_t time_ms;
    uint32_t tick;
    uint32_t reserved[11];
    const struct bf_tile *tiles;
    size_t tiles_length;
} bf_received;
typedef uint32_t bf_curve;
typedef struct bf_playback_settings {
    uint32_t min_delay_ms;
    uint32_t max_delay_ms;
    bf_curve curve;
    uint32_t reserved[5];
} bf_playback_settings;
typedef struct bf_newest {
    uint32_t number;
    uint32_t time_ms;
    uint32_t tick;
    uint32_t steer;
    uint32_t reserved[8];
    const struct bf_exact *exact;
    size_t exact_length;
} bf_newest;
typedef struct bf_view {
    uint32_t time_ms;
    bf_bool stalled;
    uint32_t delay_ms;
    uint32_t reserved[13];
    const struct bf_frame_body *bodies;
    size_t bodies_length;
    const struct bf_frame_particle *particles;
    size_t particles_length;
    const struct bf_frame_event *events;
    size_t events_length;
    struct bf_newest newest;
} bf_view;
typedef uint32_t bf_keys;
typedef struct bf_sparks {
    struct bf_vec2 center;
    uint32_t count;
    bf_scalar speed;
    uint32_t material;
    uint32_t tag;
    uint32_t reserved[2];
} bf_sparks;
#define BF_OK 0
#define BF_ERROR_NULL 1
#define BF_ERROR_MISALIGNED 2
#define BF_ERROR_SHORT_BLOCK 3
#define BF_ERROR_STALE_HANDLE 4
#define BF_ERROR_BAD_ARGUMENT 5
#define BF_ERROR_SHORT_BUFFER 6
#define BF_ERROR_NO_ROOM 7
#define BF_ERROR_REFUSED 8
#define BF_ERROR_BAD_SIZE 9
#define BF_ERROR_MASK_SIZE 10
#define BF_ERROR_LIMIT_TOO_HIGH 11
#define BF_ERROR_FULL 12
#define BF_ERROR_UNKNOWN_ID 13
#define BF_ERROR_OUTSIDE_WORLD 14
#define BF_ERROR_TERRAIN_NOT_WRITABLE 15
#define BF_ERROR_MISSING_FORCE 16
#define BF_ERROR_BAD_SHAPE 17
#define BF_ERROR_UNKNOWN_FORMAT 18
#define BF_ERROR_TRUNCATED 19
#define BF_ERROR_PADDED 20
#define BF_ERROR_DAMAGED 21
#define BF_ERROR_INVALID 22
#define BF_ERROR_OTHER_RULES 23
#define BF_ERROR_MISMATCH 24
#define BF_ERROR_BAD_NUMBER 25
#define BF_ERROR_BAD_NAME 26
#define BF_ERROR_UNSORTED 27
#define BF_ERROR_MISSING_BASELINE 28
#define BF_ERROR_STALE_STEER 29
#define BF_ERROR_NO_FRAME 30
#define BF_ONE 65536
#define BF_SHARE_ONE 2147483648
#define BF_EDGES_WALL 0
#define BF_EDGES_OPEN 1
#define BF_TERRAIN_NONE 0
#define BF_TERRAIN_BLANK 1
#define BF_TERRAIN_WRITABLE 2
#define BF_TERRAIN_READ_ONLY 3
#define BF_FORCE_AIR 0
#define BF_FORCE_GRAVITY 1
#define BF_FORCE_WIND 2
#define BF_FORCE_ATTRACTOR 3
#define BF_REGION_DISC 0
#define BF_REGION_RECT 1
#define BF_SHAPE_BOX 0
#define BF_SHAPE_DISC 1
#define BF_SHAPE_SPRITE 2
#define BF_SURFACE_NONE 0
#define BF_SURFACE_TERRAIN 1
#define BF_SURFACE_EDGE 2
#define BF_SURFACE_SEGMENT 3
#define BF_SURFACE_BODY 4
#define BF_EVENT_OTHER 0
#define BF_EVENT_HIT 1
#define BF_EVENT_CONTACT 2
#define BF_EVENT_BODY_LEFT 3
#define BF_EVENT_FADED 4
#define BF_EVENT_LEFT 5
#define BF_EVENT_BURIED 6
#define BF_ARRIVAL_NEWEST 0
#define BF_ARRIVAL_LATE 1
#define BF_ARRIVAL_DUPLICATE 2
#define BF_ARRIVAL_EXPIRED 3
#define BF_CURVE_LINEAR 0
#define BF_CURVE_HERMITE 1
#define BF_KEY_UP 1
#define BF_KEY_LEFT 2
#define BF_KEY_DOWN 4
#define BF_KEY_RIGHT 8
#define BF_KEY_W 16
#define BF_KEY_A 32
#define BF_KEY_S 64
#define BF_KEY_D 128
#define BF_DEAD_ZONE 134217728
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
const char *bf_status_text(bf_status status);
struct bf_versions bf_version(void);
bf_scalar bf_scalar_from_double(double value);
bf_share bf_share_from_double(double value);
bf_angle bf_angle_from_radians(float radians);
float bf_angle_to_radians(bf_angle value);
bf_status bf_close(void *handle);
bf_status bf_last_error(void *handle, char *text, size_t capacity);
struct bf_frame bf_default_frame(void);
bf_status bf_room_bytes(const struct bf_room *room, size_t *bytes);
bf_status bf_world_bytes(const struct bf_setup *setup, size_t *bytes);
bf_status bf_world_scratch_bytes(const struct bf_setup *setup, size_t *bytes);
bf_status bf_world_init(void *block,
                        size_t size,
                        const struct bf_setup *setup,
                        struct bf_world **world);
bf_status bf_world_step(struct bf_world *world, struct bf_dropped *dropped);
struct bf_setup bf_default_setup(uint32_t width, uint32_t height, uint32_t particles);
struct bf_force bf_default_force(bf_force_kind kind);
struct bf_material bf_default_material(void);
struct bf_body bf_default_body(void);
bf_status bf_world_spawn_body(struct bf_world *world, const struct bf_body *body, bf_body_id *id);
bf_status bf_world_spawn_sprite(struct bf_world *world,
                                const struct bf_body *body,
                                const struct bf_mask *mask,
                                bf_body_id *id);
bf_status bf_world_despawn_body(struct bf_world *world, bf_body_id id);
bf_status bf_world_set_body(struct bf_world *world, bf_body_id id, const struct bf_body *body);
bf_status bf_world_set_sprite(struct bf_world *world, bf_body_id id, const struct bf_mask *mask);
bf_status bf_world_steer(struct bf_world *world, bf_body_id id, struct bf_vec2 steer);
bf_status bf_world_set_velocity(struct bf_world *world, bf_body_id id, struct bf_vec2 velocity);
bf_status bf_world_impulse(struct bf_world *world, bf_body_id id, struct bf_vec2 impulse);
bf_status bf_world_teleport(struct bf_world *world, bf_body_id id, struct bf_vec2 position);
bf_status bf_world_shatter(struct bf_world *world,
                           bf_body_id id,
                           const struct bf_debris *debris,
                           uint32_t *dropped);
bf_status bf_world_add_force(struct bf_world *world, const struct bf_force *force, uint32_t *index);
bf_status bf_world_set_force(struct bf_world *world, uint32_t index, const struct bf_force *force);
bf_status bf_world_remove_force(struct bf_world *world, uint32_t index);
bf_status bf_world_add_material(struct bf_world *world,
                                const struct bf_material *material,
                                uint32_t *id);
bf_status bf_world_set_material(struct bf_world *world,
                                uint32_t id,
                                const struct bf_material *material);
bf_status bf_world_set_emitter(struct bf_world *world,
                               uint32_t slot,
                               const struct bf_emitter *emitter);
bf_status bf_world_stop_emitter(struct bf_world *world, uint32_t slot);
bf_status bf_world_spawn(struct bf_world *world, const struct bf_particle *particle);
bf_status bf_world_spray(struct bf_world *world,
                         const struct bf_spray *spray,
                         uint32_t count,
                         uint32_t *dropped);
bf_status bf_world_burst(struct bf_world *world, const struct bf_burst *burst, uint32_t *dropped);
bf_status bf_world_explode(struct bf_world *world,
                           const struct bf_explosion *explosion,
                           uint32_t *dropped);
bf_status bf_world_clear_particles(struct bf_world *world,
                                   const struct bf_region *region,
                                   uint32_t *removed);
bf_status bf_world_carve(struct bf_world *world, const struct bf_region *region);
bf_status bf_world_fill(struct bf_world *world, const struct bf_region *region);
bf_status bf_world_add_segment(struct bf_world *world,
                               const struct bf_segment *segment,
                               uint32_t *index);
bf_status bf_world_clear_segments(struct bf_world *world);
bf_status bf_world_info(struct bf_world *world, struct bf_info *info);
bf_status bf_world_positions(struct bf_world *world,
                             size_t first,
                             struct bf_vec2 *positions,
                             size_t capacity,
                             size_t *count);
bf_status bf_world_particles(struct bf_world *world,
                             size_t first,
                             struct bf_particle *particles,
                             size_t capacity,
                             size_t *count);
bf_status bf_world_bodies(struct bf_world *world,
                          size_t first,
                          struct bf_body *bodies,
                          size_t capacity,
                          size_t *count);
bf_status bf_world_segments(struct bf_world *world,
                            size_t first,
                            struct bf_segment *segments,
                            size_t capacity,
                            size_t *count);
bf_status bf_world_events(struct bf_world *world,
                          size_t first,
                          struct bf_event *events,
                          size_t capacity,
                          size_t *count);
bf_status bf_world_body(struct bf_world *world, bf_body_id id, struct bf_body *body);
bf_status bf_world_terrain(struct bf_world *world, struct bf_mask *mask);
bf_status bf_world_sprite(struct bf_world *world, bf_body_id id, struct bf_mask *mask);
bf_status bf_world_is_solid(struct bf_world *world, struct bf_vec2 point, bf_bool *solid);
bf_status bf_world_bodies_in(struct bf_world *world,
                             const struct bf_region *region,
                             uint32_t layers,
                             bf_body_id *ids,
                             size_t capacity,
                             size_t *count);
bf_status bf_world_cast_ray(struct bf_world *world,
                            struct bf_vec2 from,
                            struct bf_vec2 to,
                            uint32_t layers,
                            struct bf_ray_hit *hit);
bf_status bf_world_digest(struct bf_world *world, uint64_t *digest);
bf_status bf_world_saved_length(struct bf_world *world, size_t *length);
bf_status bf_world_save(struct bf_world *world, uint8_t *bytes, size_t capacity, size_t *length);
bf_status bf_world_restore(struct bf_world *world, const uint8_t *bytes, size_t length);
bf_status bf_world_restore_in_place(struct bf_world *world, const uint8_t *bytes, size_t length);
bf_status bf_inspect(const uint8_t *bytes, size_t length, struct bf_setup *setup);
bf_status bf_player_start(struct bf_world *world,
                          const uint8_t *recording,
                          size_t length,
                          void *block,
                          size_t size,
                          struct bf_player **player);
bf_status bf_player_advance(struct bf_player *player, struct bf_world *world, bf_bool *more);
bf_status bf_snapshot_bytes(struct bf_world *world, size_t *bytes);
bf_status bf_snapshot_init(void *block,
                           size_t size,
                           struct bf_world *world,
                           struct bf_snapshot **snapshot);
bf_status bf_snapshot_take(struct bf_snapshot *snapshot, struct bf_world *world);
bf_status bf_snapshot_restore(struct bf_snapshot *snapshot, struct bf_world *world);
bf_status bf_snapshot_forget(struct bf_snapshot *snapshot);
bf_status bf_snapshot_digest(struct bf_snapshot *snapshot, uint64_t *digest);
bf_status bf_snapshot_saved_length(struct bf_snapshot *snapshot, size_t *length);
bf_status bf_snapshot_save(struct bf_snapshot *snapshot,
                           uint8_t *bytes,
                           size_t capacity,
                           size_t *length);
struct bf_connection_settings bf_default_connection_settings(void);
bf_status bf_connection_bytes(const struct bf_room *room,
                              uint32_t width,
                              uint32_t height,
                              size_t *bytes);
bf_status bf_connection_init(void *block,
                             size_t size,
                             const struct bf_room *room,
                             uint32_t width,
                             uint32_t height,
                             struct bf_connection **connection);
bf_status bf_connection_configure(struct bf_connection *connection,
                                  const struct bf_connection_settings *settings);
bf_status bf_connection_assume_terrain(struct bf_connection *connection,
                                       const struct bf_mask *terrain);
bf_status bf_connection_pending_tiles(struct bf_connection *connection, size_t *count);
bf_status bf_connection_set_body(struct bf_connection *connection, bf_body_id id);
bf_status bf_connection_send(struct bf_connection *connection,
                             struct bf_world *world,
                             uint32_t time_ms,
                             const struct bf_label *labels,
                             size_t label_count,
                             uint8_t *bytes,
                             size_t budget,
                             struct bf_sent *sent);
bf_status bf_connection_receive(struct bf_connection *connection,
                                struct bf_world *world,
                                const uint8_t *bytes,
                                size_t length,
                                struct bf_steer *steer);
bf_status bf_connection_accept(struct bf_connection *connection,
                               const uint8_t *bytes,
                               size_t length,
                               struct bf_steer *steer);
bf_status bf_connection_announce(struct bf_connection *connection,
                                 const struct bf_frame_event *event);
bf_status bf_connection_announce_burst(struct bf_connection *connection,
                                       struct bf_world *world,
                                       const struct bf_burst *burst);
bf_status bf_connection_announce_explosion(struct bf_connection *connection,
                                           struct bf_world *world,
                                           const struct bf_explosion *explosion);
bf_status bf_connection_announce_shatter(struct bf_connection *connection,
                                         struct bf_world *world,
                                         bf_body_id id,
                                         const struct bf_debris *debris);
bf_status bf_receiver_init(void *block,
                           size_t size,
                           const struct bf_room *room,
                           struct bf_receiver **receiver);
bf_status bf_receiver_receive(struct bf_receiver *receiver,
                              const uint8_t *bytes,
                              size_t length,
                              struct bf_received *received,
                              struct bf_frame *frame);
bf_status bf_measure_frame(const uint8_t *bytes, size_t length, struct bf_room *room);
bf_status bf_interpolate(const struct bf_frame *older,
                         const struct bf_frame *newer,
                         bf_scalar fraction,
                         bf_curve curve,
                         struct bf_frame_body *bodies,
                         size_t capacity);
bf_status bf_interpolate_at(const struct bf_frame *older,
                            const struct bf_frame *newer,
                            uint32_t time_ms,
                            bf_curve curve,
                            struct bf_frame_body *bodies,
                            size_t capacity);
struct bf_playback_settings bf_default_playback_settings(void);
bf_status bf_playback_init(void *block,
                           size_t size,
                           const struct bf_room *room,
                           struct bf_playback **playback);
bf_status bf_playback_configure(struct bf_playback *playback,
                                const struct bf_playback_settings *settings);
bf_status bf_playback_receive(struct bf_playback *playback,
                              const uint8_t *bytes,
                              size_t length,
                              uint32_t now_ms,
                              struct bf_received *received);
bf_status bf_playback_insert(struct bf_playback *playback,
                             const struct bf_frame *frame,
                             uint32_t now_ms,
                             struct bf_received *received);
bf_status bf_playback_view(struct bf_playback *playback, uint32_t now_ms, struct bf_view *view);
struct bf_vec2 bf_steer_from_drag(struct bf_vec2 offset, bf_scalar reach, bf_share dead_zone);
struct bf_vec2 bf_steer_from_keys(bf_keys keys);
bf_status bf_key_from_code(const char *code, size_t length, bf_keys *key);
struct bf_steer bf_steer_next(uint32_t last, struct bf_vec2 vector, uint32_t ack);
bf_status bf_steer_encode(const struct bf_steer *steer, uint8_t *bytes, size_t capacity);
bf_status bf_steer_parse(const uint8_t *bytes, size_t length, struct bf_steer *steer);
bf_status bf_apply_tiles(uint8_t *bytes,
                         size_t length,
                         uint32_t width,
                         uint32_t height,
                         const struct bf_tile *tiles,
                         size_t count);
bf_status bf_sparks_from_event(const struct bf_frame_event *event, struct bf_sparks *sparks);
bf_status bf_sender_init(void *block,
                         size_t size,
                         const struct bf_room *room,
                         struct bf_sender **sender);
bf_status bf_sender_send(struct bf_sender *sender,
                         const struct bf_frame *frame,
                         uint8_t *bytes,
                         size_t budget,
                         struct bf_sent *sent);
bf_status bf_sender_encode(struct bf_sender *sender,
                           const struct bf_frame *frame,
                           uint8_t *bytes,
                           size_t budget,
                           struct bf_sent *sent);
bf_status bf_sender_acknowledge(struct bf_sender *sender, uint32_t number);
bf_status bf_inbox_init(void *block, size_t size, struct bf_inbox **inbox);
bf_status bf_inbox_accept(struct bf_inbox *inbox,
                          const uint8_t *bytes,
                          size_t length,
                          struct bf_steer *steer);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif  /* BITFALL_H */
