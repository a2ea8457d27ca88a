//===- signatures.cpp - The C++ classes of several signatures -------------===//
//
// The header is like that of:
// clang-format off
//   xlac counter --signature add,one,rows,pick,count,draw,draw_again --size rows=1..300 --feed x=rows,128 --bound 8 -o counter.o
// clang-format on
//
//===----------------------------------------------------------------------===//

#include "counter.h"
#include "expect.h"

int main() {
  counter_session session, other;
  EXPECT(session.status() == 0);
  counter_add_runner add(session);
  counter_pick_runner pick(session), pickOther(other);
  *pick.input_index() = *pickOther.input_index() = 2;

  // weights[0][2] is -2. The third row is not part of the run.
  add.input_x(0, 0) = add.input_x(1, 0) = add.input_x(2, 0) = 10;
  EXPECT(add.run(2) && add.shape_of_output_y()[0] == 2);
  EXPECT(add.output_y(1, 2) == -20);
  EXPECT(pick.run() && *pick.output_y() == 2 - 40);
  EXPECT(pickOther.run() && *pickOther.output_y() == 2);

  EXPECT(!add.run(41) && add.status() != 0 && pick.status() == 0);
  session.reset();
  EXPECT(pick.run() && *pick.output_y() == 2);

  counter_draw_runner draw(session), drawOther(other);
  session.reset(5);
  other.reset(5);
  EXPECT(draw.run() && drawOther.run());
  EXPECT(draw.output_y(3) == drawOther.output_y(3));
  return 0;
}
