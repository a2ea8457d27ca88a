//===- Table.cpp - Lookup tables ------------------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerTableOps(OpRegistry &) {}
