// A bot as CodinGame's editor has it, with that site's own functions. It plays the last listed move.
while (true) {
  readline();
  const moves = Array.from({ length: Number(readline()) }, () => readline());
  printErr("thinking");
  print(moves.pop());
}
