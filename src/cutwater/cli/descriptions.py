"""What --help says of each command."""

KNIGHTS = """\
Print the most knights that can stand on free cells with none attacking another.

--format picks the layout. Rows and columns count from 1.

obstacles: `n m` or `rows cols m`, then m times `row col`. This is the default.

  3 2
  1 1
  3 3        gives 5

map: rows of . for a free cell and # for an obstacle, or of 0 and 1.

  #..
  ...
  ..#        gives 5

weights: `rows cols`, then the weights. The answer is the greatest total.

  2 3
  1 20 3
  4 -5 6     gives 30

csv: the same table of weights with no first line, as a spreadsheet saves it.
npy: a NumPy array of weights, or of True for each free cell.
"""
LIZARDS = """\
Print the fewest lizards that cannot escape a room of crumbling pillars.

The input is `rows cols jump`, then the pillars' heights, then L for each lizard:

  3 3 1
  010
  020
  000
  .L.
  .L.
  ...        gives 1

A first line with one number counts cases in the ICPC layout, each opening `rows jump`:

  1
  2 1
  00
  01
  LL
  .L         gives Case #1: 2 lizards were left behind.
"""
FLOW = """\
Print the maximum flow of a network, or the least cost. --format picks the layout.

dimacs: the default. The source is s, and the sink t.

  p max 3 2
  n 1 s
  n 3 t
  a 1 2 5
  a 2 3 4    gives 4

With `p min`, it prints the least cost. Nodes have supplies, and arcs have a lower bound,
a capacity and a cost:

  p min 2 1
  n 1 3
  n 2 -3
  a 1 2 0 9 4    gives 12

judge: `n m s t`, then m times `tail head capacity`.

  3 2 1 3
  1 2 5
  2 3 4      gives 4

csv: a table of tail, head and capacity, with any names. It needs --source and --sink.

  well,pump,5
  pump,town,4

With --supplies in place of those, it prints the least cost. The table then has the
headings from, to and cost, and perhaps capacity and lower. The supplies are rows of
node, supply and perhaps capacity, where a demand is a negative supply.
"""
CHECK = """\
Prove a solution saved by --json legal and best, without running a solver.
Give the options that set the rules, as for solving: the solution does not choose them.
Exits 0 if it is proved, 1 if it has a fault, and 2 if a file is malformed.
"""
GENERATE = """\
Print a problem as its solving command reads it, the same for the same seed.

With --suite DIR, write a whole set of tests there: 01.in and 01.ans, 02.in and so on.
It has samples, edge cases, every family and the largest sizes, within the judges' limits.
"""
JUDGE = """\
Judge a program's OUTPUT for the problem INPUT, against an optimum that is found and proved.

OUTPUT is the number alone. For knights, a `row col` for each piece may follow it.
For lizards in the ICPC layout, it is that judge's sentences.
Exits 0 to accept, 1 to reject with the first reason, and 2 if INPUT is bad.

A judging system can call it in either of two conventions. ANSWER is the jury's answer.

  cutwater judge PROBLEM --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
      exits 0 to accept, 1 for a wrong answer, 2 for an unreadable one, 3 for a failure
  cutwater judge PROBLEM --icpc-validator INPUT ANSWER FEEDBACK_DIR < OUTPUT
      exits 42 to accept, 43 to reject, 2 for a failure
"""
STRESS = """\
Run COMMAND on varied problems until it gives a wrong answer, crashes or times out.
Then shrink that problem, show it, and exit 1. If all answers agree, show the slowest run
and exit 0.

  cutwater stress knights -- python3 solve.py

COMMAND reads a problem from standard input, and prints the number. The problems are:

  knights   `n m`, then m obstacles `row col`, which may repeat; n up to 200
  lizards   `rows cols jump`, heights, lizards; sides up to 20, jump 4, height 3;
            with --format icpc, up to 25 rooms in that layout, and its sentences
  flow      `n m s t`, then m arcs `tail head capacity`; n up to 200, m 5000,
            capacities below 2^31
"""
OVERVIEW = """\
Exact maximum flow and minimum cut. For a 3x3 board with 2 obstacles:

  echo "3 2  1 1  3 3" | cutwater knights        prints 5

Each command's --help shows its own input.
"""
