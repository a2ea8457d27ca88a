//===- Signatures.h - One program for several signatures ------------------===//

#ifndef XLAC_DRIVER_PIPELINE_SIGNATURES_H
#define XLAC_DRIVER_PIPELINE_SIGNATURES_H

#include "xlac/Backends/Common/Program.h"
#include "xlac/Driver/Pipeline/Compilation.h"

#include <deque>

namespace xlac {

/// Compiles each of the signatures that a compilation has chosen, and joins
/// them over one state.
class SignatureSet {
public:
  /// `model` is for a CPU, and has only been imported.
  explicit SignatureSet(Compilation &model) : model(model) {}

  /// The program is valid as long as this object. `name` starts its symbols.
  Expected<Program> build(StringRef name);

private:
  struct Member {
    Member(Options own, StringRef word, Compilation &model);

    Options options;
    std::string word;
    Compilation compilation;
  };

  Error addMembers(StringRef name);
  Error open(Member &member);
  Error runThrough(Phase phase);
  Error checkBounds();
  void shareState();
  Expected<Program> join();

  Compilation &model;
  /// In the order of the option.
  std::deque<Member> members;
};

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_SIGNATURES_H
