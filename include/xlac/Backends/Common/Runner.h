//===- Runner.h - The base of the C++ class of a model --------------------===//
//
// C++11 without a library. The part between the two NOLINT comments is copied
// into every header that xlac writes for a CPU. Headers of different versions
// of xlac may meet in one program, so a change to the class's layout or to what
// a method does needs a new name for it.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_RUNNER_H
#define XLAC_BACKENDS_COMMON_RUNNER_H

#include "xlac/Backends/Common/Interface.h"

// NOLINTBEGIN
#ifndef XLAC_C128_DEFINED
#define XLAC_C128_DEFINED
struct xlac_c128 {
  double real, imag;
};
#endif

#ifndef XLAC_INSTANCE_DEFINED
#define XLAC_INSTANCE_DEFINED

struct xlac_c64 {
  float real, imag;
};

/* Owns all that a run needs. It serves one call at a time, and allocates only
   when it is made and in set_threads. */
class xlac_instance {
public:
  struct functions {
    size_t (*workspace_bytes)(int32_t);
    size_t (*state_bytes)(void);
    int32_t (*init)(const xlac_context *);
    int32_t (*run)(const void *const *, void *const *, const xlac_context *);
    void (*release)(const xlac_context *);
    const char *(*error)(int32_t);
    const xlac_model *(*describe)(void);
  };

  /* The inputs start as zeros. Without them, set_input must give each. */
  explicit xlac_instance(const functions &calls,
                         const xlac_threads *threads = nullptr,
                         bool owns_inputs = true)
      : calls_(calls) {
    const xlac_model &tensors = describe();
    size_t count =
        static_cast<size_t>(tensors.input_count + tensors.output_count);
    size_t bytes = padded(count * sizeof(void *)) + padded(calls.state_bytes());
    for (int32_t i = 0; owns_inputs && i < tensors.input_count; ++i)
      bytes += padded(tensors.inputs[i].bytes);
    for (int32_t i = 0; i < tensors.output_count; ++i)
      bytes += padded(tensors.outputs[i].bytes);

    char *next = memory_.allocate(bytes);
    inputs_ = static_cast<void **>(take(next, count * sizeof(void *)));
    outputs_ = inputs_ + tensors.input_count;
    context_.state = take(next, calls.state_bytes());
    for (int32_t i = 0; i < tensors.input_count; ++i)
      inputs_[i] = owns_inputs ? take(next, tensors.inputs[i].bytes) : nullptr;
    for (int32_t i = 0; i < tensors.output_count; ++i)
      outputs_[i] = take(next, tensors.outputs[i].bytes);
    set_threads(threads);
    status_ = init_status_ = calls.init(&context_);
  }
  xlac_instance(const xlac_instance &) = delete;
  xlac_instance &operator=(const xlac_instance &) = delete;
  ~xlac_instance() { calls_.release(&context_); }

  /* Returns whether the run succeeded. */
  bool run() {
    status_ =
        init_status_ ? init_status_ : calls_.run(inputs_, outputs_, &context_);
    return status_ == 0;
  }

  /* Of the last run, or else of starting the model. */
  int32_t status() const { return status_; }
  const char *error() const { return calls_.error(status_); }

  /* Starts over: the variables get their first values, and random ops a seed.
   */
  void reset() {
    calls_.release(&context_);
    status_ = init_status_ = calls_.init(&context_);
  }

  /* The same, and gives the random ops this seed. As a template it is no error
     after an older header, whose xlac_extras has no seed. */
  template <typename Extras = xlac_extras>
  void reset(uint64_t seed) {
    Extras seeded{};
    seeded.size = sizeof(seeded);
    seeded.seed = &seed;
    const xlac_extras *others = context_.extras;
    context_.extras = &seeded;
    reset();
    context_.extras = others;
  }

  /* The pool must outlive its use here. Null is the calling thread. */
  void set_threads(const xlac_threads *threads) {
    size_t bytes = calls_.workspace_bytes(threads ? threads->count : 1);
    if (bytes > context_.workspace_bytes) {
      context_.workspace = workspace_.allocate(bytes);
      context_.workspace_bytes = bytes;
    }
    context_.threads = threads;
  }

  void *input(int32_t index) const { return inputs_[index]; }
  void *output(int32_t index) const { return outputs_[index]; }

  /* Uses the caller's memory from now on, which saves a copy. */
  void set_input(int32_t index, const void *data) {
    inputs_[index] = const_cast<void *>(data);
  }
  void set_output(int32_t index, void *data) { outputs_[index] = data; }

  const xlac_model &describe() const { return *calls_.describe(); }

protected:
  void set_extras(const xlac_extras *extras) { context_.extras = extras; }

private:
  class block {
  public:
    block() = default;
    block(const block &) = delete;
    block &operator=(const block &) = delete;
    ~block() { delete[] start_; }

    /* Zeros, aligned to 64 bytes, in place of what it held. */
    char *allocate(size_t bytes) {
      char *start = new char[bytes + 63]();
      delete[] start_;
      start_ = start;
      return start + (64 - reinterpret_cast<uintptr_t>(start) % 64) % 64;
    }

  private:
    char *start_ = nullptr;
  };

  static size_t padded(size_t bytes) { return (bytes + 63) / 64 * 64; }
  static void *take(char *&next, size_t bytes) {
    void *start = next;
    next += padded(bytes);
    return start;
  }

  functions calls_;
  block memory_{}, workspace_{};
  void **inputs_ = nullptr, **outputs_ = nullptr;
  xlac_context context_{};
  int32_t init_status_ = 0, status_ = 0;
};

#endif /* XLAC_INSTANCE_DEFINED */
// NOLINTEND

#endif // XLAC_BACKENDS_COMMON_RUNNER_H
