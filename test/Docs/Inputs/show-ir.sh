#!/bin/sh
# Prints the functions of an MLIR file as the manual shows them: without locations, the module's attributes and the
# values of large constants. The arguments are those of xlac-opt.
set -eu
xlac-opt --mlir-elide-elementsattrs-if-larger=4 "$@" |
  sed -E -n '/^module/,/^}/ { s/dense_resource<[a-z_0-9]*>/dense<…>/; s/^  //p }'
