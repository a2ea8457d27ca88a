// RUN: xlac-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// What a machine lacks is left out.
// CHECK: core.target = #core.target<vector_bytes = 32, vector_registers = 16, l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216>
module attributes {core.target = #core.target<vector_bytes = 32, vector_registers = 16, l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216, fma = false, multiprocessors = 0>} {}

// -----

// CHECK: core.backend = "cuda", core.precision = #core.precision<tf32>,
// CHECK-SAME: #core.target<multiprocessors = 108, shared_bytes = 49152, async_copies = true>
module attributes {core.backend = "cuda", core.precision = #core.precision<tf32>,
                   core.target = #core.target<async_copies = true, multiprocessors = 108, shared_bytes = 49152>} {}

// -----

// expected-error @+1 {{'vector_bytes' must be from 8 to 256, but is 0}}
module attributes {core.target = #core.target<fma = true>} {}

// -----

// expected-error @+1 {{'vector_bytes' must be a power of two, but is 24}}
module attributes {core.target = #core.target<vector_bytes = 24, vector_registers = 16, l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216>} {}

// -----

// expected-error @+1 {{'vector_registers' must be from 8 to 256, but is 4}}
module attributes {core.target = #core.target<vector_bytes = 32, vector_registers = 4, l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216>} {}

// -----

// expected-error @+1 {{'l1_bytes' must be from 1024 to 1000000000000, but is 0}}
module attributes {core.target = #core.target<vector_bytes = 16, vector_registers = 32>} {}

// -----

// expected-error @+1 {{'l2_bytes' must be from 1024 to 1000000000000, but is -1}}
module attributes {core.target = #core.target<vector_bytes = 32, vector_registers = 16, l1_bytes = 32768, l2_bytes = -1, l3_bytes = 16777216>} {}

// -----

// expected-error @+1 {{'l3_bytes' must be from 1024 to 1000000000000, but is 16}}
module attributes {core.target = #core.target<vector_bytes = 32, vector_registers = 16, l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16>} {}

// -----

// expected-error @+1 {{'multiprocessors' must be from 1 to 1000000, but is 0}}
module attributes {core.target = #core.target<shared_bytes = 49152>} {}

// -----

// expected-error @+1 {{'shared_bytes' must be from 32768 to 49152, but is 65536}}
module attributes {core.target = #core.target<multiprocessors = 108, shared_bytes = 65536>} {}

// -----

// expected-error @+1 {{attribute 'core.target' must be a #core.target on a module}}
module attributes {core.target = "cuda"} {}

// -----

// expected-error @+1 {{attribute 'core.backend' must be a string on a module}}
module attributes {core.backend = 1} {}

// -----

// expected-error @+1 {{attribute 'core.precision' must be a #core.precision on a module}}
module attributes {core.precision = "tf32"} {}
