; Each kernel runs two warps, and takes an input and an output of 64 i32.

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 16

; Starts to copy the thread's element into the tile, and gives its number.
define internal i32 @start(ptr addrspace(1) %in) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %thread
  %to = getelementptr i32, ptr addrspace(3) @tile, i32 %thread
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) %to, ptr addrspace(1) %from)
  call void @llvm.nvvm.cp.async.commit.group()
  ret i32 %thread
}

; Gives the element at the other end of the tile.
define internal void @mirror(ptr addrspace(1) %out, i32 %thread) {
  %index = sub i32 63, %thread
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  %value = load i32, ptr addrspace(3) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %thread
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define ptx_kernel void @waited(ptr byval([2 x i64]) %words) {
  %in = load ptr addrspace(1), ptr %words
  %second = getelementptr i64, ptr %words, i32 1
  %out = load ptr addrspace(1), ptr %second
  %thread = call i32 @start(ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.wait.group(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @mirror(ptr addrspace(1) %out, i32 %thread)
  ret void
}

define ptx_kernel void @not_waited(ptr byval([2 x i64]) %words) {
  %in = load ptr addrspace(1), ptr %words
  %second = getelementptr i64, ptr %words, i32 1
  %out = load ptr addrspace(1), ptr %second
  %thread = call i32 @start(ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.wait.group(i32 1)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @mirror(ptr addrspace(1) %out, i32 %thread)
  ret void
}

; A thread waits only for its own copies.
define ptx_kernel void @no_barrier(ptr byval([2 x i64]) %words) {
  %in = load ptr addrspace(1), ptr %words
  %second = getelementptr i64, ptr %words, i32 1
  %out = load ptr addrspace(1), ptr %second
  %thread = call i32 @start(ptr addrspace(1) %in)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.cp.async.wait.group(i32 0)
  call void @mirror(ptr addrspace(1) %out, i32 %thread)
  ret void
}
