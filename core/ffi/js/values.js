// Generated from bitfall.h by generate.js.

/**
 * A `Uint8Array` over an `ArrayBuffer`, in a form that every version of TypeScript reads.
 * @typedef {ReturnType<Uint8Array["slice"]>} Bytes
 */
/**
 * A value as it is given: any field may be left out, and an optional one may be null.
 * @template T
 * @typedef {T extends Uint8Array | number[] ? T : T extends (infer U)[] ? Input<U>[] :
 *   T extends object ? {[K in keyof T]?: Input<T[K]> | (undefined extends T[K] ? null : never)} 
 *   : T} Input
 */
/** @typedef {"wall" | "open" | "free" | "wrap" | "each"} Edges */
/** @typedef {"none" | "blank" | "writable" | "readOnly" | "kinds"} Terrain */
/** @typedef {"disc" | "rect" | "capsule"} RegionKind */
/** @typedef {"free" | "solid" | "rock" | "sand" | "water"} Kind */
/** @typedef {"air" | "gravity" | "wind" | "attractor" | "vortex" | "turbulence" | "user"} ForceKind */
/** @typedef {"box" | "disc" | "sprite" | "polygon"} Shape */
/** @typedef {"none" | "terrain" | "edge" | "segment" | "body"} SurfaceKind */
/** @typedef {"free" | "world" | "body"} Anchor */
/** @typedef {"hinge" | "distance" | "weld"} JointKind */
/** @typedef {"other" | "hit" | "contact" | "bodyLeft" | "faded" | "left" | "buried" | "entered" | "exited" | "crushed" | "diedOnHit" | "settled" | "broke"} EventKind */
/** @typedef {"dieOnHit" | "stickOnHit" | "onDeath" | "trail" | "lifeSpread" | "cone" | "follow" | "forceArea" | "forceMaterial"} EffectKind */
/** @typedef {"newest" | "late" | "duplicate" | "expired"} Arrival */
/** @typedef {"linear" | "hermite"} Curve */
/** @typedef {"box" | "disc" | "sprite" | "polygon"} Outline */
/** @typedef {"weld" | "hinge" | "rod" | "rope" | "spring"} JointLookKind */
/**
 * How many fraction bits the wire keeps, up to 16.
 * @typedef {object} Precision
 * @property {number} position Of a pixel.
 * @property {number} angle Of a turn.
 * @property {number} velocity Of a pixel a tick.
 */
/**
 * A position or a velocity.
 * @typedef {object} Vec2
 * @property {number} x To the right.
 * @property {number} y Downwards.
 */
/**
 * A thing with an identity, followed from frame to frame.
 * @typedef {object} FrameBody
 * @property {number} id Below 65,536, and unique within a frame.
 * @property {number} generation Tells apart the bodies that use one id in turn. Below 65,536.
 * @property {Vec2} position In pixels.
 * @property {Vec2} [velocity] In pixels a tick. Only Hermite interpolation needs it.
 * @property {number} angle The heading.
 * @property {number} flags A byte of yours.
 * @property {number} teleports A count of jumps that wraps at 256. Nothing is blended where it differs.
 * @property {number[]} user Yours.
 * @property {string} name UTF-8, up to the first zero. It may hold any character, so show it as text.
 */
/**
 * A point with no identity, which is never blended.
 * @typedef {object} FrameParticle
 * @property {Vec2} position In pixels.
 * @property {number} alpha Its brightness, rounded to 255ths on the wire.
 * @property {number} tag A byte of yours.
 */
/**
 * Something that happened, such as a burst.
 * @typedef {object} FrameEvent
 * @property {number} tick When.
 * @property {Vec2} position Where, in pixels.
 * @property {number} kind What: your own numbering, below 240.
 * @property {number[]} data Yours.
 */
/**
 * A body's motion to the last bit, from which a client can predict it.
 * @typedef {object} Exact
 * @property {number} id The body's id.
 * @property {number} generation The body's generation.
 * @property {Vec2} position In pixels.
 * @property {Vec2} velocity In pixels a tick.
 */
/**
 * A square of terrain, which replaces what the client has there.
 * @typedef {object} Tile
 * @property {number} x The left edge, in tiles.
 * @property {number} y The top edge, in tiles.
 * @property {number[]} rows From the top. Bit 0 is the leftmost pixel, and a set bit is solid.
 */
/**
 * The state of a game at one instant.
 * @typedef {object} Frame
 * @property {number} number Counts a connection's frames from 1. A sender fills it in.
 * @property {number} timeMs The sender's clock, which may start anywhere and wraps.
 * @property {number} tick The simulation's tick.
 * @property {number} steer The sequence number of the last steer applied, or 0.
 * @property {Precision} precision How finely it is rounded on the wire.
 * @property {number} omittedFirst The first id of a wrapping run of bodies that did not fit. A sender fills it in.
 * @property {number} omittedSpan How many ids that run spans.
 * @property {number} firstEvent The serial number of the first event, or 0. Playback hands out a numbered event once.
 * @property {FrameBody[]} bodies In ascending order of id.
 * @property {FrameParticle[]} particles Points with no identity.
 * @property {FrameEvent[]} events What happened since the last frame.
 * @property {Exact[]} exact The unrounded motion of the bodies that a client predicts.
 * @property {Tile[]} tiles Terrain that changed.
 */
/**
 * How many frames are kept, and the most that each may list.
 * @typedef {object} Room
 * @property {number} frames At least 1 for a sender, 2 for a receiver and 3 for playback.
 * @property {number} bodies Bodies.
 * @property {number} particles Particles.
 * @property {number} events Events.
 * @property {number} exact Exact motions.
 * @property {number} tiles Terrain tiles. A connection sends up to 128 in a frame.
 */
/**
 * How many things a world may hold. These alone decide what is dropped.
 * @typedef {object} Limits
 * @property {number} particles Live particles.
 * @property {number} materials Materials.
 * @property {number} emitters Emitter slots.
 * @property {number} events Events kept from one step.
 * @property {number} bodies Live bodies.
 * @property {number} spriteBytes The bytes of all live bodies' masks.
 * @property {number} segments Segments.
 * @property {number} walkers Bodies that walk.
 * @property {number} overlaps Bodies in sensors, and crushed ones, at one time. With 0 there are no events for those.
 * @property {number} effects Effects.
 * @property {number} joints Live joints.
 * @property {number} polygons Different polygons.
 * @property {boolean} rotation Whether bodies may rotate. Room for joints or polygons allows that too.
 */
/**
 * A one-bit image in which 1 is solid. Rows are whole bytes, with the leftmost pixel in the
 * top bit.
 * @typedef {object} Mask
 * @property {Uint8Array} bytes The rows, top first.
 * @property {number} width In pixels.
 * @property {number} height In pixels.
 */
/**
 * What each side of a world is. One that wraps needs the opposite one to wrap too.
 * @typedef {object} EachEdge
 * @property {Edges} left At x = 0.
 * @property {Edges} right At the width.
 * @property {Edges} top At y = 0.
 * @property {Edges} bottom At the height.
 */
/**
 * What a new world needs.
 * @typedef {object} Setup
 * @property {bigint | number} seed Of its random generator.
 * @property {number} width In pixels, from 1 to 16,384.
 * @property {number} height In pixels, from 1 to 16,384.
 * @property {Limits} limits How many things it may hold.
 * @property {Edges} edges What its sides are.
 * @property {Terrain} terrain Its kind of terrain.
 * @property {Mask} mask Of the world's size, for terrain that starts from a mask.
 * @property {EachEdge} eachEdge For `BF_EDGES_EACH`, and else zero.
 */
/**
 * What did not fit within a world's limits in a step.
 * @typedef {object} Dropped
 * @property {number} particles Particles that emitters and effects owed.
 * @property {number} events Events after the last one kept.
 * @property {number} contacts Lasting contacts that found no room. Their bodies may overlap a little.
 */
/**
 * A part of the world. It covers the pixels whose centres lie in it.
 * @typedef {object} Region
 * @property {RegionKind} kind Which.
 * @property {Vec2} center Of a disc.
 * @property {number} radius Of a disc.
 * @property {Vec2} origin A rectangle's top left corner.
 * @property {Vec2} size A rectangle's width and height.
 * @property {Vec2} to Where a capsule's disc goes.
 */
/**
 * A force. Each kind reads its own fields.
 * @typedef {object} Force
 * @property {ForceKind} kind Which.
 * @property {number} density Air and wind: the share of its speed that a mass of 1 loses each tick.
 * @property {Vec2} acceleration Gravity: the change of velocity in each tick.
 * @property {number} terminal Gravity: the cap on the speed of a fall.
 * @property {Vec2} velocity Wind: its velocity.
 * @property {Vec2} center Attractor and vortex: its place.
 * @property {number} strength Attractor: the pull beside the centre; a negative one repels. Vortex: the push there, clockwise on a screen. Turbulence: the most push on an axis.
 * @property {number} radius Attractor and vortex: where it has fallen to nothing.
 * @property {number} size Turbulence: the size of an eddy, from 1 px.
 * @property {number} period Turbulence: the ticks that an eddy lasts.
 * @property {number} seed Turbulence: chooses the pattern, up to 65,535.
 */
/**
 * What a particle or a body is made of.
 * @typedef {object} Material
 * @property {number} mass Divides drag and pushes. Zero or less reads as 1.
 * @property {number} bounce The share of the speed into a surface that comes back.
 * @property {number} friction The share of the speed along a surface that a contact takes.
 * @property {number} grip The steepest slope, as rise over run, on which a slow thing comes to rest.
 * @property {number} life A particle's ticks at full brightness. If this and `fade` are 0, it never dies.
 * @property {number} fade Its ticks from then to its death.
 * @property {number} density Of a body, as a multiple of water's: below 1 it floats. Zero reads as 2.
 * @property {Kind} settles The kind of pixel that a particle becomes where it comes to rest. Free stands for none.
 * @property {number} rolling The steepest slope on which a disc that rotates stays still. Zero reads as 1/512, so give 1 for none.
 */
/**
 * The sides on which something firm holds a body.
 * @typedef {object} Sides
 * @property {boolean} left Towards -x.
 * @property {boolean} right Towards +x.
 * @property {boolean} top Towards -y.
 * @property {boolean} bottom Towards +y: it is on the ground.
 */
/**
 * A body, as it is spawned and as it is read back.
 * @typedef {object} Body
 * @property {number} id Its name. The world sets this.
 * @property {Shape} shape Its outline.
 * @property {Vec2} size The width and height of a box or a sprite.
 * @property {number} radius Of a disc.
 * @property {Vec2} position Of its centre, in pixels.
 * @property {Vec2} velocity In pixels a tick.
 * @property {number} material The id of its material.
 * @property {number} [mass] A mass in place of its material's.
 * @property {number} angle Unless it rotates, a heading that is only drawn and sent.
 * @property {number} spin Added to the angle each tick.
 * @property {number} turnRate The most that the heading turns towards the steer in a tick.
 * @property {Vec2} steer Where it is told to go, in the unit disc.
 * @property {number} thrust The speed that a full steer adds each tick.
 * @property {number} stepHeight The highest step that it climbs.
 * @property {number} layers The layers that it is on, a bit for each of 16.
 * @property {number} mask The layers that it meets.
 * @property {boolean} kinematic Whether only you move it, by its velocity.
 * @property {boolean} sensor Whether it only reports what it overlaps.
 * @property {boolean} oneWay Whether it stops only what comes down on it from above.
 * @property {boolean} hitsTerrain Whether it meets terrain and segments.
 * @property {boolean} hitsParticles Whether particles bounce off it.
 * @property {boolean} destructible Whether explosions carve its sprite.
 * @property {number} flags A byte of yours.
 * @property {number[]} user Yours.
 * @property {boolean} resting Whether it has come to rest. The world sets this.
 * @property {Sides} blocked Where something firm holds it. The world sets this.
 * @property {number} teleports A wrapping count of its jumps. The world sets this.
 * @property {boolean} rotates Whether its shape turns with its angle, and contacts change its spin.
 * @property {number} polygon Of a polygon, or else 0.
 */
/**
 * What broken pixels turn into: a particle each.
 * @typedef {object} Debris
 * @property {number} material Of each piece.
 * @property {number} speed The highest speed at which a piece flies off.
 * @property {number} tag Of each piece.
 */
/**
 * How a body walks. It goes at `steer.x` times its speed along the ground, and up is against gravity.
 * @typedef {object} Walk
 * @property {number} speed Its pace at a full steer, in pixels a tick.
 * @property {number} acceleration The most that its pace changes in a tick on the ground.
 * @property {number} airAcceleration The same in the air.
 * @property {number} maxSlope The steepest ground, as rise over run, up to 16.
 * @property {number} snap How far down it reaches to stay on the ground, up to 64.
 * @property {number} jumpCut The share of its rising speed that a jump cut short keeps.
 * @property {number} grace For how many ticks it can still jump after it has walked off a ledge.
 */
/**
 * Something that was run into.
 * @typedef {object} Surface
 * @property {SurfaceKind} kind Which.
 * @property {number} id A segment's index, or a body's id.
 */
/**
 * A walker, as the last step left it.
 * @typedef {object} Walker
 * @property {Walk} walk How it walks.
 * @property {number} pace Its own speed along the ground, or sideways in the air.
 * @property {boolean} onGround Whether it is on the ground.
 * @property {Surface} ground What it stands on: of no kind in the air.
 * @property {Vec2} normal Out of that, at length 1. Zero in the air.
 * @property {boolean} atWall Whether it ran into a wall, or into ground that is too steep.
 * @property {boolean} atCeiling Whether it ran into a ceiling.
 * @property {boolean} canJump Whether it is on the ground, or has only just left it.
 */
/**
 * A rope or a bridge: rotating boxes, each hinged to the next.
 * @typedef {object} Chain
 * @property {Vec2} from Where it starts.
 * @property {Vec2} to Where it ends.
 * @property {Anchor} start What holds its start.
 * @property {number} startBody Which, if that is a body.
 * @property {Anchor} end What holds its end.
 * @property {number} endBody Which, if that is a body.
 * @property {number} links How many links it has.
 * @property {number} thickness Of a link, in pixels.
 * @property {number} sag How far its middle lies below the straight line.
 * @property {number} material Of each link.
 * @property {number} [mass] Of each link, in place of the material's.
 * @property {number} [breakAt] The load above which a hinge breaks.
 * @property {number} layers The layers that the links are on.
 * @property {number} mask The layers that they meet.
 */
/**
 * The least and the most of something.
 * @typedef {object} Range
 * @property {number} min The least.
 * @property {number} max The most.
 */
/**
 * What drives a hinge. With a spin of zero it is a brake.
 * @typedef {object} Motor
 * @property {number} spin Of the first body against the second: in C, turns a tick.
 * @property {number} torque The most that it gives, in mass x pixels^2 / ticks^2.
 */
/**
 * How a distance joint gives way.
 * @typedef {object} Spring
 * @property {number} period Of one swing, in ticks.
 * @property {number} damping 0 swings on, and 1 is the least that does not overshoot.
 */
/**
 * A joint, as it is added and as it is read back. All zero but for its bodies and points, it is a free hinge.
 * @typedef {object} Joint
 * @property {number} id Its name. The world sets this.
 * @property {JointKind} kind What it holds.
 * @property {number} a The first body.
 * @property {number} [b] The second body.
 * @property {Vec2} from The point of the first, where that now is in the world.
 * @property {Vec2} to The point of the second. For a hinge or a weld, give the same.
 * @property {Range} [limits] Of a hinge's angle.
 * @property {Motor} [motor] What drives a hinge.
 * @property {Range} [length] Of a distance, in pixels.
 * @property {Spring} [spring] How a distance gives way.
 * @property {number} [breakAt] The load above which it breaks.
 * @property {boolean} collides Whether the two bodies still meet each other.
 * @property {number} load The force that it bore in its last tick awake. The world sets this.
 * @property {number} angle How far the first body has turned against the second: in C, in turns. The world sets this.
 */
/**
 * Particles at random free places of a rectangle, with random velocities.
 * @typedef {object} Spray
 * @property {Vec2} origin The rectangle's top left corner.
 * @property {Vec2} size Its width and height. Zero is a line or a point.
 * @property {Vec2} velocity The mean velocity.
 * @property {number} spread Each component of a velocity is off the mean by up to this.
 * @property {number} material Of each particle.
 * @property {number} tag Of each particle.
 */
/**
 * A spray that goes on, tick after tick.
 * @typedef {object} Emitter
 * @property {Spray} spray Where particles start, and how.
 * @property {number} rate Particles a tick. Fractions add up.
 * @property {number} [ticks] The ticks until it stops by itself.
 */
/**
 * A particle, as it is spawned and as it is read back.
 * @typedef {object} Particle
 * @property {Vec2} position In pixels.
 * @property {Vec2} velocity In pixels a tick.
 * @property {number} material The id of its material.
 * @property {number} tag A byte of yours: a colour, say.
 * @property {number} alpha Its brightness. The world sets this.
 * @property {boolean} resting Whether it has come to rest. The world sets this.
 */
/**
 * A push on what is near, then sparks.
 * @typedef {object} Burst
 * @property {Vec2} center Where the sparks start.
 * @property {number} count How many sparks.
 * @property {number} speed The highest speed of a spark.
 * @property {number} material Of each spark.
 * @property {number} tag Of each spark.
 * @property {number} reach How far the push reaches.
 * @property {number} push The speed that a mass of 1 gains at the centre.
 */
/**
 * A blast that carves a hole, pushes what is near, and throws what it carved.
 * @typedef {object} Explosion
 * @property {Vec2} center In pixels.
 * @property {number} radius Of the hole.
 * @property {number} reach How far the push reaches.
 * @property {number} push The speed that a mass of 1 gains at the centre.
 * @property {Debris} [debris] What the carved pixels become.
 */
/**
 * A fixed line of no thickness.
 * @typedef {object} Segment
 * @property {Vec2} from One end.
 * @property {Vec2} to The other.
 * @property {boolean} encloses Whether it is a side of a clockwise polygon, inside which sprays put nothing.
 * @property {boolean} oneWay Whether it stops only what comes down on it from above.
 * @property {boolean} round Whether it stands for the circle about `from` whose rightmost point is `to`.
 */
/**
 * A world's size, clock and counts.
 * @typedef {object} Info
 * @property {number} width In pixels.
 * @property {number} height In pixels.
 * @property {number} tick How many steps it has taken. It wraps.
 * @property {number} particles Live particles.
 * @property {number} bodies Live bodies.
 * @property {number} events Events of the last step.
 * @property {number} segments Segments.
 * @property {Limits} limits How many things it may hold.
 */
/**
 * Something that happened in the last step. Fields that do not apply are zero.
 * @typedef {object} Event
 * @property {EventKind} kind Which.
 * @property {Vec2} point Where.
 * @property {Vec2} normal Out of the surface, at length 1. Zero for an overlap.
 * @property {Vec2} velocity Against the surface's, before they met.
 * @property {number} speed The speed at which they closed.
 * @property {Surface} surface What was met.
 * @property {number} body The body that met it, or left.
 * @property {number} time When in the tick a contact was.
 * @property {boolean} solid Whether a contact stopped the two.
 * @property {number} material The particle's.
 * @property {number} tag The particle's.
 * @property {number} joint The joint that broke.
 */
/**
 * Where a ray met a solid.
 * @typedef {object} RayHit
 * @property {Surface} surface What it met: of no kind if the way is free.
 * @property {Vec2} point The last free point of the ray.
 * @property {Vec2} normal Out of the surface, at length 1. Zero if the ray began inside a solid.
 * @property {number} fraction How much of the ray lies before the hit.
 */
/**
 * Where a shape that was cast met a solid.
 * @typedef {object} ShapeHit
 * @property {Surface} surface What it met: of no kind if the way is free.
 * @property {Vec2} position The last free place of its centre.
 * @property {Vec2} point Where it touches.
 * @property {Vec2} normal Out of the surface, at length 1. Zero if it began inside terrain or across a segment.
 * @property {number} fraction How much of the line lies before the hit.
 */
/**
 * Random velocities whose direction and speed are each uniform in a range.
 * @typedef {object} Cone
 * @property {number} angle Its middle.
 * @property {number} spread How far it reaches to either side. Half a turn is all round.
 * @property {number} slowest One end of the range of speeds.
 * @property {number} fastest The other.
 */
/**
 * A rule that adds to what a material, an emitter or a force does. Each kind reads its own fields.
 * @typedef {object} Effect
 * @property {EffectKind} kind Which.
 * @property {number} material The material that it concerns.
 * @property {number} sparks The material of the particles that it makes.
 * @property {number} count How many it makes, up to 65,535.
 * @property {number} speed Their highest speed.
 * @property {number} ticks Up to 65,535.
 * @property {number} emitter The slot of an emitter.
 * @property {Cone} cone For that emitter.
 * @property {number} body What that emitter rides on.
 * @property {number} force The index of a force.
 * @property {Vec2} origin The top left corner of that force's area.
 * @property {Vec2} size Its width and height.
 */
/**
 * What goes into a connection's frames.
 * @typedef {object} ConnectionSettings
 * @property {Precision} precision How finely frames are rounded.
 * @property {boolean} velocities Whether bodies carry their velocities, which Hermite curves need.
 * @property {number} eventTicks An event is repeated until it is acknowledged or this many ticks old.
 * @property {number} frameVersion The client's `BF_FRAME_VERSION`. 0 stands for 1, which clients of every release read.
 */
/**
 * How a client is to see a body.
 * @typedef {object} Label
 * @property {number} body Its id in the world.
 * @property {string} name UTF-8, up to the first zero.
 * @property {boolean} hidden Whether it is kept from the client.
 * @property {number[]} data Yours, such as a score. Only a roster takes it, and it arrives in the body's look.
 */
/**
 * A number for each list of a frame.
 * @typedef {object} Counts
 * @property {number} bodies Of bodies.
 * @property {number} particles Of particles.
 * @property {number} events Of events.
 * @property {number} exact Of exact motions.
 * @property {number} tiles Of tiles.
 */
/**
 * What went into a frame.
 * @typedef {object} Sent
 * @property {number} length The bytes written.
 * @property {number} number The frame's number.
 * @property {number} baseline The number of its baseline, or 0 if it is whole.
 * @property {Counts} leftOut What did not fit. A sender leaves events and tiles for you to offer again.
 */
/**
 * A message from client to server.
 * @typedef {object} Steer
 * @property {number} sequence Counts a connection's steers from 1.
 * @property {number} ack The number of the newest frame received, or 0.
 * @property {Vec2} vector In the unit disc.
 * @property {number} buttons A byte of yours, such as a trigger.
 */
/**
 * What became of a frame that was not refused.
 * @typedef {object} Received
 * @property {Arrival} arrival Whether it was news.
 * @property {number} ack The number to acknowledge.
 * @property {number} number The frame's number.
 * @property {number} timeMs The sender's clock.
 * @property {number} tick The simulation's tick.
 * @property {Tile[]} tiles Terrain to apply at once. Only the newest frame has any.
 */
/**
 * The choices that playback leaves to you.
 * @typedef {object} PlaybackSettings
 * @property {number} minDelayMs The delay is at least this, and at least two send intervals.
 * @property {number} maxDelayMs Jitter and loss raise the delay no further than this.
 * @property {Curve} curve The path between two frames.
 */
/**
 * What a client predicts its own body from: the newest frame, with no delay.
 * @typedef {object} Newest
 * @property {number} number Its number.
 * @property {number} timeMs The sender's clock.
 * @property {number} tick The simulation's tick.
 * @property {number} steer The sequence number of the last steer applied, or 0.
 * @property {Exact[]} exact The unrounded motion of the bodies that the client predicts.
 */
/**
 * What to draw.
 * @typedef {object} View
 * @property {number} timeMs The instant shown, on the sender's clock.
 * @property {boolean} stalled Whether it stands at the newest frame, waiting for another.
 * @property {number} delayMs The delay that playback is steering for.
 * @property {FrameBody[]} bodies The bodies at that instant, in order of id.
 * @property {FrameParticle[]} particles The particles of the frame that it is heading for.
 * @property {FrameEvent[]} events The events that have fallen due since the last view. Each is handed out once.
 * @property {Newest} newest The newest frame.
 */
/**
 * A burst, as much of it as a client needs to make sparks of its own.
 * @typedef {object} Sparks
 * @property {Vec2} center Where they start.
 * @property {number} count How many there are.
 * @property {number} speed Their highest speed.
 * @property {number} material Their material in the server's world.
 * @property {number} tag Their tag.
 */
/**
 * The part of a world that a client is sent. If the budget is short, the farthest is left out.
 * @typedef {object} Interest
 * @property {Vec2} center Its middle, unless it follows a body.
 * @property {number} [body] The body that it follows.
 * @property {number} radius How far the client sees, in pixels. With 0 it is sent everything.
 * @property {number} [margin] Bodies enter within half of this beyond the radius, and leave beyond all of it. By default a quarter of the radius.
 */
/**
 * What a player does in one tick.
 * @typedef {object} Controls
 * @property {Vec2} vector Where to go. Both ends shorten it to the unit disc.
 * @property {Vec2} aim Yours: a point or a direction. A client may send any.
 * @property {number} buttons Yours: a bit for each of 16 buttons that is held.
 * @property {number} pressed The buttons that went down since the tick before. Each end works these out.
 * @property {number} released Those that went up.
 */
/**
 * How a body looks.
 * @typedef {object} Look
 * @property {Outline} outline Its shape, about its position.
 * @property {Vec2} size The width and height of a box or a sprite.
 * @property {number} radius Of a disc.
 * @property {number} cornerCount How many corners a polygon has.
 * @property {Vec2[]} corners Those corners.
 * @property {boolean} rotates Whether its angle turns its shape.
 * @property {number} material The id of its material in the server's world.
 * @property {number[]} data The data of its label.
 */
/**
 * A joint of the server's world.
 * @typedef {object} JointLook
 * @property {JointLookKind} kind What it holds.
 * @property {number} a The first body's id in frames.
 * @property {number} [b] That of the second.
 * @property {Vec2} from The first body's point, from its position at angle 0.
 * @property {Vec2} to The same of the second, or a point in the world.
 */
/** @typedef {"null" | "misaligned" | "shortBlock" | "staleHandle" | "badArgument" | "shortBuffer" | "noRoom" | "refused" | "badSize" | "maskSize" | "limitTooHigh" | "full" | "unknownId" | "outsideWorld" | "terrainNotWritable" | "missingForce" | "badShape" | "unknownFormat" | "truncated" | "padded" | "damaged" | "invalid" | "otherRules" | "mismatch" | "badNumber" | "badName" | "unsorted" | "missingBaseline" | "staleSteer" | "noFrame" | "recording" | "writeFailed" | "notLinked" | "noKinds"} ErrorCode */
export {};
