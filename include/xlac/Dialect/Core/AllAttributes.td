//===- AllAttributes.td - Every attribute that the dialect parses ---------===//

#ifndef XLAC_DIALECT_CORE_ALLATTRIBUTES_TD
#define XLAC_DIALECT_CORE_ALLATTRIBUTES_TD

// The two lists have headers of their own, as most files need only the first.
include "xlac/Dialect/Core/CoreAttributes.td"
include "xlac/Dialect/Core/Target.td"

#endif // XLAC_DIALECT_CORE_ALLATTRIBUTES_TD
