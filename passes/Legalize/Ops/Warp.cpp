//===- Warp.cpp - Warping and resampling ----------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerWarpOps(OpRegistry &) {}
