// What CodinGame gives a bot in JavaScript, and Node.js does not. It is loaded before the bot.

// biome-ignore lint/style/useNodejsImportProtocol: Node.js 12 does not know that form.
const { readSync } = require("fs");

const LINE_FEED = 10;

/** @returns {number} The next byte of stdin. At its end the game is over, and so is the bot. */
function readByte() {
  const byte = Buffer.alloc(1);
  for (;;) {
    try {
      return readSync(0, byte, 0, 1, null) ? byte[0] : process.exit();
    } catch (error) {
      // Once a bot has touched `process.stdin`, a read no longer waits.
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

/** @returns {string} */
global.readline = () => {
  const bytes = [];
  for (let byte = readByte(); byte !== LINE_FEED; byte = readByte()) bytes.push(byte);
  return Buffer.from(bytes).toString();
};
global.print = console.log;
global.printErr = console.error;
