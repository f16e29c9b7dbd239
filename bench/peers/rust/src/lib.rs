//! aws-lc, liboqs and libcrux behind the interface of `bench/counts/program.h`.

use std::ptr::null;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering::Relaxed};

use oqs_sys::rand;

const KEYGEN: u32 = 0;
const ENCAPSULATE: u32 = 4;
const SIGN: u32 = 6;

/// The operands of a `single_request`.
struct Call {
    operation: u32,
    key: *mut u8,
    input: *mut u8,
    message: *const u8,
    message_length: usize,
    output: *mut u8,
    secret: *mut u8,
}

type Scheme = unsafe fn(&Call) -> bool;

macro_rules! aws_lc_kem {
    ($size:literal) => {
        |c| unsafe {
            extern "C" {
                #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $size, "_keypair_deterministic")]
                fn keygen(pk: *mut u8, n: &mut usize, sk: *mut u8, m: &mut usize, seed: *const u8) -> i32;
                #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $size, "_encapsulate_deterministic")]
                fn encapsulate(
                    ct: *mut u8,
                    n: &mut usize,
                    ss: *mut u8,
                    m: &mut usize,
                    pk: *const u8,
                    seed: *const u8,
                ) -> i32;
                #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $size, "_decapsulate")]
                fn decapsulate(ss: *mut u8, n: &mut usize, ct: *const u8, sk: *const u8) -> i32;
            }
            0 == match c.operation {
                KEYGEN => keygen(c.output, &mut 4096, c.secret, &mut 4096, c.input),
                ENCAPSULATE => encapsulate(c.output, &mut 4096, c.secret, &mut 32, c.key, c.input),
                _ => decapsulate(c.secret, &mut 32, c.input, c.key),
            }
        }
    };
}

macro_rules! aws_lc_dsa {
    ($size:literal, $length:literal) => {
        |c| unsafe {
            extern "C" {
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $size, "_keypair_internal")]
                fn keygen(pk: *mut u8, sk: *mut u8, seed: *const u8) -> i32;
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $size, "_sign_internal")]
                fn sign(
                    sk: *const u8,
                    sig: *mut u8,
                    n: &mut usize,
                    m: *const u8,
                    ml: usize,
                    pre: *const u8,
                    pl: usize,
                    rnd: *const u8,
                ) -> i32;
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $size, "_verify")]
                fn verify(
                    pk: *const u8,
                    sig: *const u8,
                    n: usize,
                    m: *const u8,
                    ml: usize,
                    ctx: *const u8,
                    cl: usize,
                ) -> i32;
            }
            1 == match c.operation {
                KEYGEN => keygen(c.output, c.secret, c.input),
                SIGN => sign(
                    c.key,
                    c.output,
                    &mut $length,
                    c.message,
                    c.message_length,
                    [0, 0].as_ptr(),
                    2,
                    c.input,
                ),
                _ => verify(c.key, c.input, $length, c.message, c.message_length, null(), 0),
            }
        }
    };
}

/// What liboqs's random source gives next.
static RANDOMNESS: AtomicPtr<u8> = AtomicPtr::new(std::ptr::null_mut());

unsafe extern "C" fn fixed_randomness(out: *mut u8, size: usize) {
    out.copy_from(RANDOMNESS.load(Relaxed), size);
}

macro_rules! liboqs_kem {
    ($size:literal) => {
        |c| unsafe {
            extern "C" {
                #[link_name = concat!("OQS_KEM_ml_kem_", $size, "_keypair_derand")]
                fn keygen(pk: *mut u8, sk: *mut u8, seed: *const u8) -> i32;
                #[link_name = concat!("OQS_KEM_ml_kem_", $size, "_encaps")]
                fn encapsulate(ct: *mut u8, ss: *mut u8, pk: *const u8) -> i32;
                #[link_name = concat!("OQS_KEM_ml_kem_", $size, "_decaps")]
                fn decapsulate(ss: *mut u8, ct: *const u8, sk: *const u8) -> i32;
            }
            RANDOMNESS.store(c.input, Relaxed);
            0 == match c.operation {
                KEYGEN => keygen(c.output, c.secret, c.input),
                ENCAPSULATE => encapsulate(c.output, c.secret, c.key),
                _ => decapsulate(c.secret, c.input, c.key),
            }
        }
    };
}

macro_rules! liboqs_dsa {
    ($size:literal, $length:literal) => {
        |c| unsafe {
            extern "C" {
                #[link_name = concat!("OQS_SIG_ml_dsa_", $size, "_keypair")]
                fn keygen(pk: *mut u8, sk: *mut u8) -> i32;
                #[link_name = concat!("OQS_SIG_ml_dsa_", $size, "_sign")]
                fn sign(sig: *mut u8, n: &mut usize, m: *const u8, ml: usize, sk: *const u8) -> i32;
                #[link_name = concat!("OQS_SIG_ml_dsa_", $size, "_verify")]
                fn verify(m: *const u8, ml: usize, sig: *const u8, n: usize, pk: *const u8) -> i32;
            }
            RANDOMNESS.store(c.input, Relaxed);
            0 == match c.operation {
                KEYGEN => keygen(c.output, c.secret),
                SIGN => sign(c.output, &mut $length, c.message, c.message_length, c.key),
                _ => verify(c.message, c.message_length, c.input, $length, c.key),
            }
        }
    };
}

/// libcrux's keys and texts are wrapped byte arrays, so they are viewed in place and not charged a copy.
unsafe fn view<'a, T>(bytes: *const u8) -> &'a T {
    &*bytes.cast()
}

unsafe fn put(to: *mut u8, bytes: &[u8]) {
    to.copy_from(bytes.as_ptr(), bytes.len());
}

macro_rules! libcrux_kem {
    ($set:ident) => {
        |c| unsafe {
            use libcrux_ml_kem::$set::*;
            match c.operation {
                KEYGEN => {
                    let pair = generate_key_pair(*view(c.input));
                    put(c.output, pair.pk());
                    put(c.secret, pair.sk());
                }
                ENCAPSULATE => {
                    let (text, secret) = encapsulate(view(c.key), *view(c.input));
                    put(c.output, text.as_slice());
                    put(c.secret, &secret);
                }
                _ => put(c.secret, &decapsulate(view(c.key), view(c.input))),
            }
            true
        }
    };
}

macro_rules! libcrux_dsa {
    ($set:ident) => {
        |c| unsafe {
            use libcrux_ml_dsa::$set::*;
            let message = std::slice::from_raw_parts(c.message, c.message_length);
            match c.operation {
                KEYGEN => {
                    let pair = generate_key_pair(*view(c.input));
                    put(c.output, pair.verification_key.as_slice());
                    put(c.secret, pair.signing_key.as_slice());
                    true
                }
                SIGN => sign(view(c.key), message, &[], *view(c.input))
                    .map(|s| put(c.output, s.as_slice()))
                    .is_ok(),
                _ => verify(view(c.key), message, &[], view(c.input)).is_ok(),
            }
        }
    };
}

/// As in native/pqmagic.h, an algorithm's number is its family times this, plus its row.
const FAMILY_ROWS: u32 = 16;

/// By the id given to `choose`, then the three sets of ML-KEM and the three of ML-DSA.
const PEERS: [[Scheme; 6]; 3] = [
    [
        aws_lc_kem!(512),
        aws_lc_kem!(768),
        aws_lc_kem!(1024),
        aws_lc_dsa!(44, 2420),
        aws_lc_dsa!(65, 3309),
        aws_lc_dsa!(87, 4627),
    ],
    [
        liboqs_kem!(512),
        liboqs_kem!(768),
        liboqs_kem!(1024),
        liboqs_dsa!(44, 2420),
        liboqs_dsa!(65, 3309),
        liboqs_dsa!(87, 4627),
    ],
    [
        libcrux_kem!(mlkem512),
        libcrux_kem!(mlkem768),
        libcrux_kem!(mlkem1024),
        libcrux_dsa!(ml_dsa_44),
        libcrux_dsa!(ml_dsa_65),
        libcrux_dsa!(ml_dsa_87),
    ],
];

static CHOSEN: AtomicU32 = AtomicU32::new(0);

#[no_mangle]
extern "C" fn choose(peer: u32) -> bool {
    CHOSEN.store(peer, Relaxed);
    // Each library must have looked at the CPU, or it would run its portable code.
    unsafe {
        aws_lc_sys::CRYPTO_library_init();
        oqs_sys::common::OQS_init();
        rand::OQS_randombytes_custom_algorithm(Some(fixed_randomness));
    }
    (peer as usize) < PEERS.len()
}

#[no_mangle]
unsafe extern "C" fn perform(arena: *mut u8, _size: usize) -> u32 {
    let [operation, algorithm, _, _, key, input, message, length, output, _, secret]: [u32; 11] = *view(arena);
    let at = |offset: u32| arena.add(offset as usize);
    // The peers add the two bytes that start M' for themselves.
    let call = Call {
        operation,
        key: at(key),
        input: at(input),
        message: at(message + 2),
        message_length: length.saturating_sub(2) as usize,
        output: at(output),
        secret: at(secret),
    };
    let set = algorithm / FAMILY_ROWS * 3 + algorithm % FAMILY_ROWS;
    u32::from(!PEERS[CHOSEN.load(Relaxed) as usize][set as usize](&call))
}
