//===- ProgramDigest.h - Tells which programs can swap their weights ------===//

#ifndef XLAC_BACKENDS_COMMON_OBJECT_PROGRAMDIGEST_H
#define XLAC_BACKENDS_COMMON_OBJECT_PROGRAMDIGEST_H

#include "xlac/Backends/Common/Program.h"

#include <array>

namespace xlac {

/// A hash of all that `program` computes, but for the values of its constants
/// and variables. If two programs have the same, the code of one gives with the
/// values of the other what that one gives. The names of nodes do not count.
std::array<uint64_t, 2> getDigest(const Program &program);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_OBJECT_PROGRAMDIGEST_H
