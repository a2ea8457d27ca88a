//===- CaseTable.h - Tables for lower and upper case ----------------------===//

#ifndef XLAC_TEXT_CASETABLE_H
#define XLAC_TEXT_CASETABLE_H

#include <cstdint>
#include <vector>

namespace xlac {

/// The table with which `xlac_change_case` does what StringUpper does, or
/// StringLower. It follows Unicode 13, as TensorFlow 2.19 does, even if the ICU
/// that it is made from is newer.
std::vector<int32_t> makeCaseTable(bool upper);

} // namespace xlac

#endif // XLAC_TEXT_CASETABLE_H
