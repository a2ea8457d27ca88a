//===- Session.h - The bases of the classes of signatures -----------------===//
//
// For an object with several signatures, what Runner.h is for any other. Its
// rules hold here too.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_SESSION_H
#define XLAC_BACKENDS_COMMON_SESSION_H

#include "xlac/Backends/Common/Runner.h"

// NOLINTBEGIN
#ifndef XLAC_SESSION_DEFINED
#define XLAC_SESSION_DEFINED

/* Zeros, aligned to 64 bytes. */
class xlac_memory {
public:
  xlac_memory() = default;
  xlac_memory(const xlac_memory &) = delete;
  xlac_memory &operator=(const xlac_memory &) = delete;
  ~xlac_memory() { delete[] start_; }

  /* In place of what it held. */
  char *allocate(size_t bytes) {
    char *start = new char[bytes + 63]();
    delete[] start_;
    start_ = start;
    return start + (64 - reinterpret_cast<uintptr_t>(start) % 64) % 64;
  }

private:
  char *start_ = nullptr;
};

/* Owns the state and the workspace that the signatures of a model share. It
   serves one call at a time. */
class xlac_session {
public:
  struct functions {
    size_t (*workspace_bytes)(int32_t);
    size_t (*state_bytes)(void);
    int32_t (*init)(const xlac_context *);
    void (*release)(const xlac_context *);
    const char *(*error)(int32_t);
  };

  xlac_session(const functions &calls, const xlac_threads *threads,
               const void *weights = nullptr, size_t weights_bytes = 0)
      : calls_(calls) {
    extras_.size = sizeof(extras_);
    extras_.weights = weights;
    extras_.weights_bytes = weights_bytes;
    context_.extras = reinterpret_cast<const xlac_extras *>(&extras_);
    context_.state = state_.allocate(calls.state_bytes());
    set_threads(threads);
    status_ = calls.init(&context_);
  }
  xlac_session(const xlac_session &) = delete;
  xlac_session &operator=(const xlac_session &) = delete;
  ~xlac_session() { calls_.release(&context_); }

  /* Of starting the model. Unless it is 0, every run fails with it. */
  int32_t status() const { return status_; }
  const char *error() const { return calls_.error(status_); }

  /* Starts over: the variables get their first values, and random ops a seed.
   */
  void reset() {
    calls_.release(&context_);
    status_ = calls_.init(&context_);
  }

  /* The same, and gives the random ops this seed. */
  void reset(uint64_t seed) {
    extras_.seed = &seed;
    reset();
    extras_.seed = nullptr;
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

protected:
  /* Starts over with another file, and returns whether that succeeded. */
  bool set_weights(const void *weights, size_t bytes) {
    extras_.weights = weights;
    extras_.weights_bytes = bytes;
    reset();
    return status_ == 0;
  }

private:
  friend class xlac_signature;

  functions calls_;
  xlac_memory state_{}, workspace_{};
  /* An xlac_extras, which an older header may have defined with fewer fields.
   */
  struct {
    size_t size;
    const int64_t *sizes;
    int64_t *output_shapes;
    const uint64_t *seed;
    const void *weights;
    size_t weights_bytes;
  } extras_{};
  xlac_context context_{};
  int32_t status_ = 0;
};

/* Owns the inputs and outputs of one signature, and runs it in a session, which
   must outlive it. */
class xlac_signature {
public:
  typedef int32_t run_function(const void *const *, void *const *,
                               const xlac_context *);

  /* The inputs start as zeros. */
  xlac_signature(xlac_session &session, run_function *function,
                 const xlac_model &model)
      : session_(session), run_(function), model_(model),
        status_(session.status()) {
    int32_t count = model.input_count + model.output_count;
    size_t table = padded(static_cast<size_t>(count) * sizeof(void *));
    size_t bytes = table;
    for (int32_t i = 0; i < count; ++i)
      bytes += padded(tensor(i).bytes);

    char *next = memory_.allocate(bytes);
    inputs_ = static_cast<void **>(static_cast<void *>(next));
    outputs_ = inputs_ + model.input_count;
    next += table;
    for (int32_t i = 0; i < count; ++i) {
      inputs_[i] = next;
      next += padded(tensor(i).bytes);
    }
  }
  xlac_signature(const xlac_signature &) = delete;
  xlac_signature &operator=(const xlac_signature &) = delete;

  /* Returns whether the run succeeded. */
  bool run() {
    session_.extras_.sizes = given_sizes_;
    session_.extras_.output_shapes = output_shapes_;
    status_ = session_.status_ ? session_.status_
                               : run_(inputs_, outputs_, &session_.context_);
    return status_ == 0;
  }

  /* Of the last run, or else of starting the model. */
  int32_t status() const { return status_; }
  const char *error() const { return session_.calls_.error(status_); }

  void *input(int32_t index) const { return inputs_[index]; }
  void *output(int32_t index) const { return outputs_[index]; }

  /* Uses the caller's memory from now on, which saves a copy. */
  void set_input(int32_t index, const void *data) {
    inputs_[index] = const_cast<void *>(data);
  }
  void set_output(int32_t index, void *data) { outputs_[index] = data; }

  const xlac_model &describe() const { return model_; }

protected:
  void keep_sizes_in(const int64_t *sizes, int64_t *output_shapes) {
    given_sizes_ = sizes;
    output_shapes_ = output_shapes;
  }

private:
  static size_t padded(size_t bytes) { return (bytes + 63) / 64 * 64; }

  /* The inputs, and then the outputs. */
  const xlac_tensor &tensor(int32_t index) const {
    return index < model_.input_count
               ? model_.inputs[index]
               : model_.outputs[index - model_.input_count];
  }

  xlac_session &session_;
  run_function *run_;
  const xlac_model &model_;
  int32_t status_;
  xlac_memory memory_{};
  void **inputs_ = nullptr, **outputs_ = nullptr;
  const int64_t *given_sizes_ = nullptr;
  int64_t *output_shapes_ = nullptr;
};

#endif /* XLAC_SESSION_DEFINED */
// NOLINTEND

#endif // XLAC_BACKENDS_COMMON_SESSION_H
