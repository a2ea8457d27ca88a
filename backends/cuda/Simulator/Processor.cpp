//===- Processor.cpp - Runs the threads of a launch -----------------------===//

#include "Processor.h"

#include "xlac/Support/Error.h"

using namespace xlac;
using namespace xlac::cuda;
using Hazard = SharedMemory::Hazard;

//===----------------------------------------------------------------------===//
// Faults
//===----------------------------------------------------------------------===//

std::string Processor::locate(const Twine &message) const {
  return ("block " + Twine(block) + ", thread " + Twine(thread) + ": " +
          message)
      .str();
}

/// What was read from unwritten memory may have caused any later fault.
void Processor::report(const Twine &message) {
  fault = suspicion.empty() ? locate(message) : suspicion;
}

void Processor::endPhase() {
  if (fault.empty())
    fault = suspicion;
}

void Processor::faultGlobal(Access access) {
  report(launch.memory->explain(access));
  running->fiber.suspend();
}

void Processor::faultShared(Access access, Hazard hazard) {
  if (hazard == Hazard::Unwritten) {
    if (suspicion.empty())
      suspicion = locate(shared->explain(access, hazard));
    return;
  }
  if (hazard == Hazard::Race)
    suspicion.clear();
  report(shared->explain(access, hazard));
  running->fiber.suspend();
}

//===----------------------------------------------------------------------===//
// What kernels call
//===----------------------------------------------------------------------===//

/// Counting is slow, so it takes the first block and three more.
void Processor::count(uint32_t site, uint64_t address, uint64_t bytes,
                      bool isShared) {
  if (traffic && site != 0 && bytes > 0 &&
      block % llvm::divideCeil(launch.blocks, 4) == 0)
    traffic->add(site, thread, address, bytes, isShared);
}

void Processor::endBlock() {
  if (traffic)
    traffic->endBlock();
}

void *Processor::accessGlobal(Processor *self, uint64_t address, uint64_t bytes,
                              uint32_t alignment, AccessKind kind,
                              uint32_t site) {
  // A GPU reads parameters from a cache of their own.
  if (Place(address).region != Place(self->launch.parameters).region)
    self->count(site, address, bytes, /*isShared=*/false);
  char *data =
      self->launch.memory->find({Place(address), bytes, alignment, kind});
  if (!data)
    self->faultGlobal({Place(address), bytes, alignment, kind});
  return data;
}

void *Processor::accessShared(Processor *self, uint64_t address, uint64_t bytes,
                              uint32_t alignment, AccessKind kind,
                              uint32_t site) {
  self->count(site, address, bytes, /*isShared=*/true);
  Access access = {Place(address), bytes, alignment, kind};
  char *data = self->shared->find(access);
  Hazard hazard =
      data ? self->shared->record(access, self->thread) : Hazard::None;
  if (!data || hazard != Hazard::None)
    self->faultShared({Place(address), bytes, alignment, kind}, hazard);
  return data;
}

uint32_t Processor::readRegister(Processor *self, Register name) {
  switch (name) {
  case Register::Thread:
    return self->thread;
  case Register::Lane:
    return self->thread % warpSize;
  case Register::Block:
    return self->block;
  case Register::Threads:
    return self->launch.threads;
  case Register::Blocks:
    return self->launch.blocks;
  }
  llvm_unreachable("unknown register");
}

void Processor::suspend(State state, uint32_t site) {
  running->state = state;
  running->site = site;
  running->fiber.suspend();
}

void Processor::barrier(Processor *self, uint32_t site) {
  self->suspend(State::AtBarrier, site);
}

/// A lane whose source lies outside its segment of the warp reads itself.
static int getSourceLane(ShuffleKind kind, int own, int operand, int bounds) {
  int segmentMask = (bounds >> 8) % warpSize;
  int first = own & segmentMask;
  int limit = first | (bounds % warpSize & ~segmentMask);
  if (kind == ShuffleKind::Up)
    return own - operand >= limit ? own - operand : own;
  int source = first | (operand & ~segmentMask);
  if (kind != ShuffleKind::Index)
    source = kind == ShuffleKind::Down ? own + operand : own ^ operand;
  return source <= limit ? source : own;
}

uint32_t Processor::shuffle(Processor *self, uint32_t site, ShuffleKind kind,
                            uint32_t value, uint32_t lane, uint32_t bounds) {
  Thread &own = *self->running;
  own.offered = value;
  own.sourceLane =
      getSourceLane(kind, self->thread % warpSize, lane % warpSize, bounds);
  self->suspend(State::AtShuffle, site);
  return own.received;
}

void Processor::copyAsync(Processor *self, uint64_t to, uint64_t from,
                          uint32_t bytes, uint32_t validBytes, uint32_t site) {
  Thread &own = *self->running;
  Copy copy = {to, SmallVector<char, 16>(bytes), own.groups};
  if (validBytes > 0)
    std::memcpy(copy.bytes.data(),
                accessGlobal(self, from, bytes, bytes, AccessKind::Read, site),
                std::min(validBytes, bytes));
  std::memset(accessShared(self, to, bytes, bytes, AccessKind::Write, site + 1),
              0xff, bytes);
  own.copies.push_back(std::move(copy));
}

void Processor::commitCopies(Processor *self) { ++self->running->groups; }

void Processor::waitForCopies(Processor *self, uint32_t pending) {
  Thread &own = *self->running;
  for (; !own.copies.empty() && own.copies.front().group + pending < own.groups;
       own.copies.pop_front()) {
    const auto &[to, bytes, group] = own.copies.front();
    std::memcpy(accessShared(self, to, bytes.size(), bytes.size(),
                             AccessKind::Write, /*site=*/0),
                bytes.data(), bytes.size());
  }
}

uint32_t Processor::round(Processor *self, Precision precision, float value) {
  return roundTo(precision, value);
}

void Processor::multiply(Processor *self, uint32_t site, Precision precision,
                         Fragment *fragment) {
  Thread &own = *self->running;
  own.fragment = fragment;
  own.precision = precision;
  self->suspend(State::AtShuffle, site);
  own.fragment = nullptr;
}

//===----------------------------------------------------------------------===//
// Scheduling
//===----------------------------------------------------------------------===//

/// The whole grid is on one fiber, only so that a fault can abandon it.
void Processor::runIndependentThreads(void *processor) {
  auto &self = *static_cast<Processor *>(processor);
  const Launch &launch = self.launch;
  for (self.block = 0; self.block < launch.blocks && self.fault.empty();
       ++self.block) {
    self.shared->startBlock();
    for (self.thread = 0; self.thread < launch.threads; ++self.thread)
      launch.function(launch.parameters);
    self.endPhase();
    self.endBlock();
  }
  self.suspend(State::Exited, 0);
}

/// Serves as the same thread of every block.
void Processor::runCooperativeThread(void *processor) {
  auto &self = *static_cast<Processor *>(processor);
  for (;;) {
    self.running->fragment = nullptr;
    self.running->copies.clear();
    self.launch.function(self.launch.parameters);
    self.suspend(State::Exited, 0);
  }
}

bool Processor::haveConverged(uint32_t first, uint32_t count, StringRef what) {
  const Thread &leader = threads[first];
  for (uint32_t other = first + 1; other < first + count; ++other) {
    if (threads[other].site == leader.site)
      continue;
    bool leaderWaits = leader.state != State::Exited;
    thread = leaderWaits ? first : other;
    uint32_t absent = leaderWaits ? other : first;
    report("divergent " + what + ": thread " + Twine(absent) +
           (threads[absent].state == State::Exited ? " has exited"
                                                   : " waits somewhere else"));
    return false;
  }
  return true;
}

/// Does the instruction at which all `lanes` of a warp wait.
void Processor::exchange(MutableArrayRef<Thread> lanes) {
  if (!lanes.front().fragment) {
    for (Thread &lane : lanes)
      lane.received = lanes[lane.sourceLane].offered;
    return;
  }
  std::array<Fragment *, warpSize> fragments{};
  llvm::transform(lanes, fragments.begin(), std::mem_fn(&Thread::fragment));
  multiplyFragments(lanes.front().precision, fragments);
}

/// Runs the warp until no lane can go on without the other warps.
void Processor::runWarp(uint32_t first) {
  MutableArrayRef<Thread> lanes = MutableArrayRef(threads).slice(
      first, std::min(warpSize, launch.threads - first));
  for (;;) {
    bool isShuffling = false;
    for (auto [index, lane] : llvm::enumerate(lanes)) {
      thread = first + index;
      running = &lane;
      lane.fiber.resume();
      if (!fault.empty())
        return;
      isShuffling |= lane.state == State::AtShuffle;
    }
    if (!isShuffling || !haveConverged(first, lanes.size(), "shuffle"))
      return;
    if (lanes.size() < warpSize)
      return report("shuffle in a warp of only " + Twine(lanes.size()) +
                    " threads");
    exchange(lanes);
  }
}

void Processor::runBlock() {
  uint32_t warps = llvm::divideCeil(launch.threads, warpSize);
  shared->startBlock();
  for (;;) {
    // Global memory has no record of accesses. Taking the warps in both orders
    // at least makes a race there show in the results.
    for (uint32_t warp = 0; warp < warps && fault.empty(); ++warp)
      runWarp(warpSize * (block % 2 ? warps - 1 - warp : warp));
    endPhase();
    if (!fault.empty() || !haveConverged(0, launch.threads, "barrier") ||
        threads.front().state == State::Exited)
      return;
    shared->passBarrier();
  }
}

Error Processor::run(const Launch &next) {
  launch = next;
  fault.clear();
  suspicion.clear();
  while (threads.size() < (launch.isCooperative ? launch.threads : 1))
    threads.emplace_back(threads.size());

  if (launch.isCooperative) {
    for (uint32_t index = 0; index < launch.threads; ++index)
      threads[index].fiber.start(runCooperativeThread, this);
    for (block = 0; block < launch.blocks && fault.empty(); ++block) {
      runBlock();
      endBlock();
    }
  } else {
    running = &threads.front();
    running->fiber.start(runIndependentThreads, this);
    running->fiber.resume();
  }
  return fault.empty() ? Error::success() : runError(fault);
}
