#!/bin/sh
# Stands in for compute-sanitizer. It finds errors in a worker whose orders match the pattern in $FINDS.
tool=$2 status=$4
shift 4
"$@" || exit
read -r orders <"$4/orders"
# shellcheck disable=SC2254
case $orders in
${FINDS-})
  echo "a finding of $tool"
  exit "$status"
  ;;
esac
