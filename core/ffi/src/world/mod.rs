//! A world in the caller's block.

pub mod limits;

pub mod setup;

pub mod kinds;

pub mod things;

pub mod body;

pub mod walker;

pub mod rotation;

pub mod joint;

pub mod commands;

pub mod reading;

pub mod rules;

pub mod effect;

pub mod saved;

pub mod snapshot;

pub mod connection;

#[cfg(not(feature = "module"))]
pub mod leds;

#[cfg(not(feature = "module"))]
pub mod user;

#[cfg(not(feature = "module"))]
pub mod journal;

pub(crate) mod open;

use core::ffi::c_void;
use core::fmt::Debug;
use core::ptr;

use bitfall::storage::{Allocated, Allocator, Code, Memory, MemoryRef, SurfaceSlot};
use bitfall::{Dropped, Mask, Setup, Storage, Terrain, World};

use self::limits::{AS_GIVEN, Amend, bf_limit, replacing};
use self::open::{Journal, Open};
use self::setup::bf_setup;
use crate::block::{self, Resident, Rest};
use crate::number::{bf_mask, to_size};
use crate::pointer::{Out, items, read, view};
use crate::status::{BF_ERROR_NOT_LINKED, BF_ERROR_SHORT_BLOCK, Result, attempt, bf_status};

/// What a world of nothing takes of its block.
pub const BF_WORLD_BASE_BYTES: usize = 1536;
/// What a particle takes.
pub const BF_PARTICLE_BYTES: usize = 20;
/// What a material, emitter, event or segment takes.
pub const BF_SLOT_BYTES: usize = 80;
/// What a body takes.
pub const BF_BODY_BYTES: usize = 384;
/// What a walker takes, beside its body.
pub const BF_WALKER_BYTES: usize = 192;
/// What an effect takes.
pub const BF_EFFECT_BYTES: usize = 32;
/// What an overlap takes.
pub const BF_OVERLAP_BYTES: usize = 16;
/// What each body takes besides, in a world that allows rotation.
pub const BF_ROTATION_BYTES: usize = 1536;
/// What a joint takes.
pub const BF_JOINT_BYTES: usize = 448;
/// What a polygon takes.
pub const BF_POLYGON_BYTES: usize = 160;
/// Up to this many further bytes of a block make a step faster, and change no result.
pub const BF_SCRATCH_BYTES: usize = 1048576;

// Programs hold the sizes above, so the core must go on fitting them.
const _: () = assert!(block::head_bytes::<bf_world>() + PADDING <= BF_WORLD_BASE_BYTES);

/// The most that aligning a world's arrays can take.
const PADDING: usize = Allocated::<Rest>::PADDING;

/// A simulation.
pub struct bf_world {
    room: Room,
    arrays: Allocated<Rest>,
    clearance: &'static mut [u8],
    surfaces: &'static mut [SurfaceSlot],
    #[cfg(target_arch = "x86_64")]
    batches: &'static mut [i32],
    journal: Journal,
}

impl Resident for bf_world {
    const KIND: u8 = 1;
}

/// On bare metal a world starts with the least code, and is given more by the calls that need it. The
/// linker then drops what no call of the program names.
const ALL_CODE: Code = if cfg!(feature = "solids") { Code::ALL } else { Code::NO_SOLIDS };

/// What a call that needs `code` brings. A world with room for rotation has all code from its start.
const fn solids(code: Code) -> Code {
    if cfg!(all(feature = "solids", target_os = "none")) { code } else { ALL_CODE }
}

impl Allocator for Rest {
    const SOLIDS: bool = cfg!(feature = "solids");
    const CODE: Code = if cfg!(target_os = "none") { Code::BASIC } else { ALL_CODE };

    type Array<T: Debug + 'static> = &'static mut [T];

    fn array<T: Copy + Debug + 'static>(&mut self, len: usize, empty: T) -> Option<Self::Array<T>> {
        if cfg!(target_os = "none") {
            // SAFETY: a world's empty slots are all zero, as those of a `StaticStorage` must be.
            unsafe { self.take_zeros(len) }
        } else {
            self.take(len, empty)
        }
    }
}

/// How much of each thing a block has room for, as a set-up that borrows no mask.
#[derive(Clone, Copy)]
struct Room(Setup<'static>);

impl Room {
    fn of(setup: &Setup<'_>) -> Self {
        let terrain = match setup.terrain {
            Terrain::Kinds(_) => Terrain::Kinds(Mask::EMPTY),
            _ if setup.terrain_bytes() > 0 => Terrain::Blank,
            _ => Terrain::None,
        };
        Self(Setup::new(setup.width, setup.height, setup.limits).with_terrain(terrain))
    }

    fn bytes(&self) -> u64 {
        limits::bytes(&self.0) + BF_WORLD_BASE_BYTES as u64
    }

    /// Storage that has this room once it is [allocated](bf_world::allocate).
    #[inline]
    fn empty(self) -> bf_world {
        bf_world {
            room: self,
            journal: Journal::default(),
            arrays: Allocated::empty(),
            clearance: &mut [],
            surfaces: &mut [],
            #[cfg(target_arch = "x86_64")]
            batches: &mut [],
        }
    }

    /// Storage that holds no world yet, and is not to be stepped.
    fn take(self, rest: &mut Rest) -> Option<bf_world> {
        let mut storage = self.empty();
        storage.arrays.allocate(rest, &self.0).map(|()| storage)
    }
}

fn terrain_scratch(setup: &Setup<'_>) -> usize {
    setup.clearance_bytes() + setup.surface_slots() * size_of::<SurfaceSlot>()
}

/// As many as [`BF_SCRATCH_BYTES`] leaves.
fn batch_words(setup: &Setup<'_>) -> usize {
    setup
        .batch_words()
        .min(BF_SCRATCH_BYTES.saturating_sub(terrain_scratch(setup)) / size_of::<i32>())
}

impl Storage for bf_world {
    fn lend(&mut self) -> Memory<'_> {
        let mut memory = self.arrays.lend();
        memory.add_scratch(self.clearance, self.surfaces);
        #[cfg(target_arch = "x86_64")]
        memory.add_batches(self.batches);
        memory
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        self.arrays.lend_ref()
    }
}

impl bf_world {
    /// Takes its arrays, and as much as the block has left of the scratch that `setup` has a use for.
    fn allocate(&mut self, setup: &Setup<'_>, rest: &mut Rest) -> Option<()> {
        self.arrays.allocate(rest, &self.room.0)?;
        if let count @ 1.. = setup.clearance_bytes().min(rest.room_for::<u8>()) {
            self.clearance = rest.take(count, 0)?;
        }
        if let count @ 1.. = setup.surface_slots().min(rest.room_for::<SurfaceSlot>()) {
            self.surfaces = rest.take(count, SurfaceSlot::default())?;
        }
        #[cfg(target_arch = "x86_64")]
        if let count @ 1.. = batch_words(setup).min(rest.room_for::<i32>()) {
            self.batches = rest.take(count, 0)?;
        }
        Some(())
    }

    fn open<T>(&mut self, call: impl FnOnce(&mut Open<'_>) -> T) -> T {
        let (journal, code) = (core::mem::take(&mut self.journal), self.arrays.code);
        let mut open = Open { unrecorded: World::open(self), journal, code };
        let result = call(&mut open);
        (self.journal, self.arrays.code) = (open.journal, open.code);
        result
    }

    /// For a call that puts any other world in its place.
    pub(crate) fn replaced(&mut self) -> Result<&mut Self> {
        self.journal.check_idle()?;
        self.arrays.code = self.arrays.code.or(const { solids(Code::UPRIGHT) });
        Ok(self)
    }
}

/// Runs a call on the world that a handle names. To change it in a new way, add a line to [`Open`].
pub(crate) unsafe fn with(
    world: *mut bf_world,
    call: impl FnOnce(&mut Open<'_>) -> Result,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        if cfg!(target_os = "none") {
            let mut call = Some(call);
            with_any(world, &mut |open| call.take().map_or(Ok(()), |call| call(open)))
        } else {
            block::with(world, |storage| storage.open(call))
        }
    }
}

/// One copy for all calls, which spares a firmware 300 bytes for each.
#[inline(never)]
unsafe fn with_any(
    world: *mut bf_world,
    call: &mut dyn FnMut(&mut Open<'_>) -> Result,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { block::with(world, |storage| storage.open(call)) }
}

/// As [`with`], for a call that copies a mask. One that the world itself lent is refused, since
/// the call may move those bytes.
unsafe fn with_mask(
    world: *mut bf_world,
    mask: *const bf_mask,
    call: impl FnOnce(&mut Open<'_>, Mask<'_>) -> Result,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        block::with(world, |storage| {
            let mask = read(mask)?;
            for bytes in storage.arrays.mask_bytes() {
                mask.check_apart(bytes)?;
            }
            storage.open(|world| call(world, mask.to_core()?))
        })
    }
}

/// Checks a set-up, and gives the size of its block: `BF_WORLD_BYTES` at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_bytes(setup: *const bf_setup, bytes: *mut usize) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { bf_world_bytes_with(setup, ptr::null(), 0, bytes) }
}

/// As `bf_world_bytes`, for `bf_world_init_with`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_bytes_with(
    setup: *const bf_setup,
    limits: *const bf_limit,
    count: usize,
    bytes: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let (bytes, setup) =
            (Out::required(bytes)?, read(setup)?.to_core(&replacing(items(limits, count)?))?);
        bytes.give(to_size(Room::of(&setup).bytes())?)
    })
}

/// Gives how much of `BF_SCRATCH_BYTES` a world of this set-up has a use for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_scratch_bytes(
    setup: *const bf_setup,
    bytes: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let (bytes, setup) = (Out::required(bytes)?, read(setup)?.to_core(AS_GIVEN)?);
        bytes.give(terrain_scratch(&setup) + batch_words(&setup) * size_of::<i32>())
    })
}

/// Makes a world with no forces or materials in a block of `size` bytes, which may hold anything.
/// `bf_world_bytes` gives the size that a set-up needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_init(
    block: *mut c_void,
    size: usize,
    setup: *const bf_setup,
    world: *mut *mut bf_world,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { init((block, size), setup, AS_GIVEN, Rest::CODE, world) })
}

/// As `bf_world_init`, with a list of limits that replace those of the set-up, in order. A store
/// that this library does not know is refused. On bare metal, it links the code for
/// `BF_TERRAIN_KINDS`, and for edges that are not all walls or all open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_init_with(
    block: *mut c_void,
    size: usize,
    setup: *const bf_setup,
    limits: *const bf_limit,
    count: usize,
    world: *mut *mut bf_world,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        init(
            (block, size),
            setup,
            &replacing(items(limits, count)?),
            Rest::CODE.or(Code::NO_SOLIDS),
            world,
        )
    })
}

/// As `bf_world_init_with`. On bare metal it links all code, and is needed for rotation, joints and
/// polygons. Anywhere else, every init allows those.
#[cfg(not(feature = "module"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_init_all(
    block: *mut c_void,
    size: usize,
    setup: *const bf_setup,
    limits: *const bf_limit,
    count: usize,
    world: *mut *mut bf_world,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        init((block, size), setup, &replacing(items(limits, count)?), ALL_CODE, world)
    })
}

#[inline]
unsafe fn init(
    (block, size): (*mut c_void, usize),
    setup: *const bf_setup,
    amend: Amend<'_>,
    code: Code,
    world: *mut *mut bf_world,
) -> Result {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        let setup = view(setup)?;
        setup.mask.check_apart(ptr::slice_from_raw_parts(block.cast(), size))?;
        let setup = setup.to_core(amend);
        let setup = setup.as_ref().map_err(|&fault| fault)?;
        if !code.is_enough_for(setup) {
            return Err(BF_ERROR_NOT_LINKED.into());
        }
        let room = Room::of(setup);
        let create = |storage: &mut bf_world, rest: &mut Rest| {
            storage.allocate(setup, rest).ok_or(BF_ERROR_SHORT_BLOCK)?;
            storage.arrays.code = code;
            World::create(storage, setup).err().map_or(Ok(()), |error| Err(error.into()))
        };
        block::settle_then((block, size), room.bytes(), world, |_| Ok(room.empty()), create)
    }
}

/// What did not fit within a world's limits in a step.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_dropped {
    /// Particles that emitters and effects owed.
    pub particles: u32,
    /// Events after the last one kept.
    pub events: u32,
    /// Lasting contacts that found no room. Their bodies may overlap a little.
    pub contacts: u32,
    /// Zero.
    pub reserved: [u32; 1],
}

impl From<Dropped> for bf_dropped {
    fn from(dropped: Dropped) -> Self {
        let Dropped { particles, events, contacts, .. } = dropped;
        Self { particles, events, contacts, reserved: [0] }
    }
}

/// Advances by one tick. `dropped` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_step(
    world: *mut bf_world,
    dropped: *mut bf_dropped,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::optional(dropped)?.give(world.step(&[])?.into())) }
}
