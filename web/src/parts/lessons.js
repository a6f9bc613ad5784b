// The lessons. The player is always X. `test/learning.test.js` checks each answer against the engine.

/**
 * @typedef {object} Task
 * @property {string} text
 * @property {string} [fen]
 * @property {string} [rules]
 * @property {string[]} [good] The squares that answer it. Without these or a `goal`, any does.
 * @property {"win" | "draw"} [goal] It is played out against the best defence.
 * @property {number[]} [boards] To be marked, from 0 at the bottom left.
 * @property {string[]} [threats] After a wrong answer, O plays the first of these that it can.
 * @property {string} [right] What follows a good answer, if not just where that sends O.
 * @property {string} [wrong]
 */
/** @typedef {{ id: string, title: string, summary: string, tasks: Task[] }} Lesson */

/** @type {Lesson[]} */
export const LESSONS = [
  {
    id: "sending",
    title: "Where to play",
    summary: "Your square picks your opponent's board.",
    tasks: [
      {
        text: "There are nine small boards, and you are X. The first move is free: choose any square, and see where it sends O.",
      },
      {
        text: "O played a top right square, so you must play in the top right board. Choose the square that sends O to the bottom left board.",
        fen: "9/9/9/5o3/4x4/9/9/9/9 x 2 f6",
        good: ["g7"],
        boards: [0],
        wrong: "Look for the bottom left square of your board.",
      },
    ],
  },
  {
    id: "boards",
    title: "Winning a board",
    summary: "Three in a line close it for good.",
    tasks: [
      {
        text: "Three marks in a line win a small board, as in ordinary tic-tac-toe. Win the top left one.",
        fen: "9/x1x6/9/o5o2/9/9/9/9/9 x 3 g6",
        good: ["b8"],
        right:
          "The board is yours, and it is closed: nobody plays there again. A board that is full closes too.",
        wrong: "You have two marks in a line already.",
      },
      {
        text: "O sent you to the top right board, which is closed. So you have a free move, in any open board. Use it to win one.",
        fen: "2o3x1o/7x1/2o5x/5o3/9/9/6x1x/9/8o x 6 f6",
        good: ["h3"],
        right: "Whoever is sent to a closed board may play anywhere. That is usually worth a lot.",
        wrong: "Look for a board where you have two in a line.",
      },
    ],
  },
  {
    id: "line",
    title: "Winning the game",
    summary: "Three boards in a line.",
    tasks: [
      {
        text: "Three small boards in a line win the game. You have the bottom left and the centre. Finish the diagonal.",
        fen: "2o5o/1o5x1/o2o3x1/2ox5/xo1xo4/o2x5/x5xxx/ox7/2x2o2o x 13 c6",
        good: ["h9"],
        wrong: "One square wins the top right board.",
      },
      {
        text: "You have a free move, and can win any of three boards. Only one of them wins the game.",
        fen: "8o/5o1x1/ooo2o1x1/3xx1x2/4oo1x1/8x/2o3xxx/1o3o3/xx1x1o2o x 14 f8",
        good: ["h9"],
        right:
          "That is the right column. If every board closes and nobody has a line, the game is drawn. Now you know all the rules.",
        wrong: "Which board makes a line with the two that you have?",
      },
    ],
  },
  {
    id: "care",
    title: "Look where you send",
    summary: "Half of every move is your opponent's next.",
    tasks: [
      {
        text: "O is one mark from winning each of the four marked boards. Send O to none of them.",
        fen: "x2o1o3/4x2x1/1x7/6o2/3o1o2x/o1o3o2/9/1x2x2x1/9 x 9 g6",
        good: ["c9", "a7", "c7"],
        boards: [3, 4, 5, 7],
        threats: ["b4", "e5", "g5", "e9"],
        right: "Before each move, look at the board that it points at, and at what O could do there.",
        wrong: "O wins that board at once.",
      },
      {
        text: "You could win the bottom right board. But O needs only the centre to win the game. Find the one move that does not lose.",
        fen: "1x3xo2/1x3xxo1/1x1oox1xo/o3ooo2/1o3oxxx/1oox1xo2/ooooxxo1x/4x3o/xx1xo1x2 x 22 c4",
        good: ["i1"],
        boards: [4],
        threats: ["d6"],
        right: "No small board is worth the game. Now O must find a safe square, and there is none.",
        wrong: "O plays d6, and has a diagonal.",
      },
    ],
  },
  {
    id: "free",
    title: "Free moves",
    summary: "Never give one when it matters.",
    tasks: [
      {
        text: "O wins the game with the right board, so a free move would be fatal. Send O to a board that is open.",
        fen: "xo3oo2/1o1xxx1o1/1oxo2x1o/3xxx1x1/1x4x1o/oooox1oo1/5x1x1/3x1o3/xxxo1xooo x 21 h4",
        good: ["e1"],
        boards: [5],
        threats: ["i4"],
        right: "Each board that closes makes one more square of every board a gift. Count your safe squares.",
        wrong: "O takes the right board, and the right column with it.",
      },
      {
        text: "Again O needs only one board. Mind this too: a move that closes a board, and points at that same board, gives a free move.",
        fen: "8x/x2ooo1ox/xxo4ox/2x1xxo2/1ox1oxxxo/2x2x1ox/oxo1xo2o/oo1xo2o1/xx1o2o2 x 22 a3",
        good: ["c8"],
        boards: [0],
        threats: ["c1"],
        right: "Winning the board with a9 would have closed it, and set O free.",
        wrong: "O then wins the game with one move.",
      },
    ],
  },
  {
    id: "tempo",
    title: "Tempo",
    summary: "Leave your opponent no safe move.",
    tasks: [
      {
        text: "You win if you get to play i7. Send O to a board where every square either points at the top right, or sets you free.",
        fen: "2x2xxoo/xxx1x2xo/o2x5/o2ooo2x/1o3o1xo/2o3x2/7o1/x5x2/oox6 x 16 b1",
        goal: "win",
        right:
          "O had to move, and had no safe square. Whoever runs out of safe moves first loses: that is the fight for tempo.",
      },
      {
        text: "You need only a1. Find the quiet move after which each of O's replies lets you play there.",
        fen: "1x1ox4/xox1oxo1x/3x1oooo/1oxoooo2/1x4o2/x5ox1/2x2xx2/1xo1x2x1/1oox3ox x 20 d9",
        goal: "win",
        right: "You used up the board's last safe square yourself, and left the rest to O.",
      },
    ],
  },
  {
    id: "sacrifice",
    title: "Sacrifices",
    summary: "Give a board to win the game.",
    tasks: [
      {
        text: "You win if you get to play c1. It does not matter if O wins a board on the way.",
        fen: "1ox2x3/o1oxxx3/2o3ooo/3oo1xo1/7xo/ooo5o/xoxx2x2/1oxx2x1x/3x2x2 x 18 b2",
        goal: "win",
        right: "To take the right board, O has to set you free. A board counts only as a part of a line.",
      },
      {
        text: "You can win the right board, but that only draws. Offer O a board instead, and win.",
        fen: "2o5x/2oxox1xo/2oox1oxo/1o2ox2x/o1oxx2o1/1x1x2o1x/xxo1ooxx1/xo2o2x1/x2o3xo x 22 c5",
        goal: "win",
        right: "Whether O took the left board or not, you were going to reach h9.",
      },
    ],
  },
  {
    id: "count",
    title: "The count of boards",
    summary: "Under CodinGame's rules, every board counts.",
    tasks: [
      {
        text: "Under CodinGame's rules, if nobody makes a line, whoever has more boards wins. It is four each. Win the game.",
        rules: "codingame",
        fen: "x1x1ox1xo/2o1x1xo1/o1ox2o1x/2ox1x2o/1o1x1oxo1/o2x1oxxx/x4o2o/1x3o1o1/2x2oox1 x 21 c7",
        goal: "win",
      },
      {
        text: "Four boards each again, and no line is possible. The centre decides, so make two threats in it at once.",
        rules: "codingame",
        fen: "xxoo2o1x/2oo2ox1/1ooo2x2/x5x2/1x1oox3/1oxx2ooo/o2x1oxxx/1oxx5/1xox5 x 20 i4",
        goal: "win",
        right:
          "Under standard rules this would be a draw. Under these, a sacrifice must be paid back, or end in a line.",
      },
    ],
  },
];
