"""What --help says of each command."""

KNIGHTS = """\
Print how many knights fit on a board's free cells, if no knight may attack another.

Choose the layout of the input with --format. Rows and columns count from 1.

obstacles: the default. Write `n m` for an n by n board with m obstacles, and then
`row col` for each obstacle. If the board is not square, start with `rows cols m`.

  3 2
  1 1
  3 3        gives 5

map: a drawing, with . for a free cell and # for an obstacle. You can also write 0 for
a free cell and 1 for an obstacle.

  #..
  ...
  ..#        gives 5

weights: `rows cols`, then the weight of each cell. The answer is the greatest total
weight of the cells that hold a knight.

  2 3
  1 20 3
  4 -5 6     gives 30

csv: a table of weights as a spreadsheet saves it, with no `rows cols` line.
npy: a saved NumPy array of weights, or of booleans with True for each free cell.
"""
LIZARDS = """\
Print how many lizards must stay behind in a room of crumbling pillars.

Lizards jump from pillar to pillar until they can jump out of the room. Each time a
lizard leaves a pillar, the pillar's height drops by 1. At 0, the pillar is gone.

The input starts with `rows cols jump`, where jump is the longest possible jump. Then
come a grid of the pillars' heights, and a grid with L for each lizard:

  3 3 1
  010
  020
  000
  .L.
  .L.
  ...        gives 1

If the first line is a single number, the input is in the ICPC layout. That number says
how many rooms follow, and each room starts with `rows jump`:

  1
  2 1
  00
  01
  LL
  .L         gives Case #1: 2 lizards were left behind.
"""
FLOW = """\
Print the maximum flow of a network, or the cost of the cheapest flow.

Choose the layout of the input with --format. Nodes count from 1.

dimacs: the default. Start with `p max NODES ARCS`. Mark the source with `n NODE s` and
the sink with `n NODE t`. Write each arc as `a TAIL HEAD CAPACITY`.

  p max 3 2
  n 1 s
  n 3 t
  a 1 2 5
  a 2 3 4    gives 4

For the cheapest flow, start with `p min NODES ARCS`. Write each supply as
`n NODE SUPPLY`, where a negative supply is a demand. Write each arc as
`a TAIL HEAD LOWER CAPACITY COST`.

  p min 2 1
  n 1 3
  n 2 -3
  a 1 2 0 9 4    gives 12

judge: `n m s t` for n nodes, m arcs, the source s and the sink t. Each arc follows as
`tail head capacity`. A file that opens with four integers needs no --format.

  3 2 1 3
  1 2 5
  2 3 4      gives 4

csv: one row for each edge, with its tail, head and capacity. Nodes can have any names.
Name the source and the sink with --source and --sink.

  well,pump,5
  pump,town,4

For the cheapest flow in a csv table, pass --supplies instead of --source and --sink.
The edges then need the headings from, to and cost, and may also have capacity and
lower. Each row of the supplies file has a node, its supply and an optional capacity.
Write a demand as a negative supply, or in a column headed demand.

Supply and demand must balance, unless --unused-cost or --unmet-cost puts a price on
what is left over. The sites may instead have the columns unused_cost and unmet_cost.

An .xlsx workbook needs no --supplies: its sheets Lanes and Sites are the two tables.
If the sites have the columns x and y, or lon and lat, --plot draws a map.

If a column has another heading, name it, as in --costs 'Freight rate'. To name a column
with no heading, give its number, as in --costs '#3'.
"""
CHECK = """\
Check that a solution saved by --json is legal and best, without solving again.

The rules come from your options, never from the solution file. If you solved with an
option such as --piece or --metric, pass the same option here.

The exit code is 0 if the solution is proved, 1 if it has a fault, and 2 if a file is
malformed.
"""
GENERATE = """\
Make one random problem, or a whole set of tests.

With --size N, print one problem that `cutwater knights`, `lizards` or `flow` can read.
The same options and seed always give the same problem.

With --suite DIR, write tests and their answers to DIR, as 01.in, 01.ans, 02.in and so
on. The set has samples, edge cases, problems from every family, and problems of the
largest size. Here --size, --cols, --jump, --rooms and the --max options are limits that
every test keeps within. `cutwater stress --help` lists their defaults.
"""
JUDGE = """\
Judge whether OUTPUT is the right answer to the problem in INPUT. You need no answer
file, because cutwater solves the problem itself and verifies its own solution. The
layout of a lizards file is detected, so it needs no --format.

OUTPUT holds a single number. For knights, the number may be followed by `row col` for
each piece. For lizards in the ICPC layout, OUTPUT holds one sentence for each room,
such as `Case #1: 2 lizards were left behind.`

The exit code is 0 if the answer is accepted, 1 if it is rejected, and 2 if INPUT or an
option is invalid.

A judging system can call this command as a testlib checker or as an ICPC output
validator. ANSWER is the file with the jury's answer.

  cutwater judge PROBLEM --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
      exit codes: 0 accepted, 1 wrong answer, 2 unreadable output, 3 judging failure
  cutwater judge PROBLEM --icpc-validator INPUT ANSWER FEEDBACK_DIR [ARGS] < OUTPUT
      exit codes: 42 accepted, 43 rejected, 2 judging failure

As an input validator, it checks that a test keeps within the limits, and is written
exactly as `cutwater generate --suite` would write it. For several rooms, add
--format icpc. For a DIMACS network, add --format dimacs.

  cutwater judge PROBLEM --input-validator [LIMITS] < INPUT
      exit codes: 42 valid, 43 invalid, 2 bad options
"""
STRESS = """\
Find a small problem on which your program fails. COMMAND starts your program:

  cutwater stress knights -- python3 solve.py

cutwater runs your program on varied problems until it gives a wrong answer, crashes or
times out. cutwater then shrinks the failing problem, prints it, and exits with code 1.
If every answer is right, cutwater shows the slowest run and exits with code 0.

Put cutwater's own options before the --. Everything after it goes to your program.

Your program must read one problem from standard input and print the answer. For
lizards, the answer is the number that stay behind. The program receives these layouts:

  knights   `n m`, then m obstacles as `row col`. An obstacle may be listed more than
            once. With --max-weight: `n n`, then the weights, with 0 for an obstacle.
  lizards   `rows cols jump`, then a grid of heights and a grid of lizards. With
            --format icpc, an input has several rooms: print a sentence for each.
  flow      `n m s t`, then m arcs as `tail head capacity`.

Every problem, shrunk or not, keeps within the limits below.
"""
OVERVIEW = """\
Solve maximum flow and minimum cut problems exactly, including the Knights and Lizards
puzzles. For example, to count the knights that fit on a 3x3 board with 2 obstacles:

  echo "3 2  1 1  3 3" | cutwater knights        prints 5

Run `cutwater COMMAND --help` to see what input a command expects.
"""
