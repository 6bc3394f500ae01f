// Draws a form with AppKit, under osascript. script.rs describes what is read and written.
ObjC.import("Cocoa");

const WIDTH = 680;
const ROW = 26;
const GAP = 10;
const FIRST_BUTTON = 1000;
const COMMAND_KEY = 1 << 20;
const ACCESSORY_APP = 1;
const BEZEL_BORDER = 2;

function readForm() {
  const bytes = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
  return JSON.parse($.NSString.alloc.initWithDataEncoding(bytes, $.NSUTF8StringEncoding).js);
}

function scrolling(content, height) {
  const pane = $.NSScrollView.alloc.initWithFrame($.NSMakeRect(0, 0, WIDTH, height));
  pane.hasVerticalScroller = true;
  pane.borderType = BEZEL_BORDER;
  pane.documentView = content;
  return pane;
}

function textView(text, editable) {
  const view = $.NSTextView.alloc.initWithFrame($.NSMakeRect(0, 0, WIDTH - 20, ROW));
  view.richText = false;
  view.editable = editable;
  view.allowsUndo = true;
  view.verticallyResizable = true;
  view.maxSize = $.NSMakeSize(WIDTH, 1e9);
  view.layoutManager.allowsNonContiguousLayout = true;
  // A reply goes back as typed, so quotes and dashes must not be made typographic.
  view.automaticQuoteSubstitutionEnabled = false;
  view.automaticDashSubstitutionEnabled = false;
  view.automaticTextReplacementEnabled = false;
  view.automaticSpellingCorrectionEnabled = false;
  view.font = $.NSFont.systemFontOfSize(13);
  view.string = text;
  return view;
}

/** Stacks [view, height] pairs from the top down. AppKit's origin is at the bottom. */
function column(rows, width, gap) {
  let top = rows.reduce((sum, [, height]) => sum + height + gap, 0);
  const parent = $.NSView.alloc.initWithFrame($.NSMakeRect(0, 0, width, top));
  for (const [view, height] of rows) {
    top -= height + gap;
    view.frame = $.NSMakeRect(0, top, width, height);
    parent.addSubview(view);
  }
  return parent;
}

/** Half an emoji has no UTF-8 form. */
function wellFormed(text) {
  return text.js.replace(/[\ud800-\udfff]/gu, "\ufffd");
}

/** A question's own box, if it has one, and a function that reads it. */
function noteBox({ note }) {
  if (!note) return { views: [], read: () => "" };
  const view = textView(note.text, true);
  const label = note.label ? [[$.NSTextField.labelWithString(note.label), ROW]] : [];
  return {
    views: [...label, [scrolling(view, 2 * ROW), 2 * ROW]],
    read: () => wellFormed(view.string),
  };
}

/** A question's controls, and a function that reads what is chosen in them. */
function choice(question) {
  const views = question.label ? [$.NSTextField.labelWithString(question.label)] : [];
  if (question.options.length === 0) return { views, read: () => [] };
  if (question.multiple) {
    const boxes = question.options.map((option, position) => {
      const box = $.NSButton.alloc.init;
      box.setButtonType(3);
      box.title = option;
      box.state = question.selected.includes(position) ? 1 : 0;
      return box;
    });
    const read = () => boxes.flatMap((box, position) => (Number(box.state) ? [position] : []));
    return { views: [...views, ...boxes], read };
  }
  const popUp = $.NSPopUpButton.alloc.initWithFramePullsDown($.NSMakeRect(0, 0, 0, 0), false);
  // The button's own addItemWithTitle would merge options that read alike.
  for (const title of [question.none, ...question.options]) {
    popUp.menu.addItemWithTitleActionKeyEquivalent(title, null, "");
  }
  popUp.selectItemAtIndex(question.selected.length ? question.selected[0] + 1 : 0);
  const read = () => [Number(popUp.indexOfSelectedItem) - 1].filter((position) => position >= 0);
  return { views: [...views, popUp], read };
}

/** Without an Edit menu, Cmd+V and its kin do nothing. */
function addEditMenu(app) {
  const edit = $.NSMenu.alloc.initWithTitle("Edit");
  const keys = { undo: "z", cut: "x", copy: "c", paste: "v", selectAll: "a" };
  for (const [action, key] of Object.entries(keys)) {
    edit.addItemWithTitleActionKeyEquivalent(action, `${action}:`, key);
  }
  app.mainMenu = $.NSMenu.alloc.init;
  app.mainMenu.addItemWithTitleActionKeyEquivalent("Edit", null, "").submenu = edit;
}

function show(form) {
  const app = $.NSApplication.sharedApplication;
  app.setActivationPolicy(ACCESSORY_APP);
  addEditMenu(app);

  const alert = $.NSAlert.alloc.init;
  alert.messageText = form.title;
  const buttons = form.buttons.map((label) => alert.addButtonWithTitle(label));
  buttons[buttons.length - 1].keyEquivalent = "\u001b";
  // Return alone starts a new line, and a key still held from sending must not pass a warning.
  buttons[0].keyEquivalent = form.reply ? "\r" : "";
  buttons[0].keyEquivalentModifierMask = COMMAND_KEY;

  const choices = form.questions.map(choice);
  const notes = form.questions.map(noteBox);
  const reply = textView(form.reply ? form.reply.text : "", true);
  if (form.reply) {
    const controls = choices.flatMap(({ views }, at) => [
      ...views.map((view) => [view, ROW]),
      ...notes[at].views,
    ]);
    const messageHeight = controls.length ? 240 : 340;
    const rows = [[scrolling(textView(form.text, false), messageHeight), messageHeight]];
    if (controls.length) {
      const list = column(controls, WIDTH - 20, 0);
      const whole = controls.reduce((sum, [, height]) => sum + height, 0);
      const height = Math.min(whole + 4, 160);
      rows.push([scrolling(list, height), height]);
      list.scrollPoint($.NSMakePoint(0, whole));
    }
    rows.push([$.NSTextField.labelWithString(form.reply.label), 18], [scrolling(reply, 110), 110]);
    alert.accessoryView = column(rows, WIDTH, GAP);
    alert.window.initialFirstResponder = reply;
  } else {
    alert.informativeText = form.text;
  }

  const modes = $([$.NSModalPanelRunLoopMode]);
  app.performSelectorWithObjectAfterDelayInModes("abortModal", null, form.seconds, modes);
  app.activateIgnoringOtherApps(true);
  const pressed = Number(alert.runModal) - FIRST_BUTTON;
  return {
    button: pressed >= 0 ? pressed : null,
    text: wellFormed(reply.string),
    notes: notes.map(({ read }) => read()),
    selected: choices.map(({ read }) => read()),
  };
}

// osascript prints the value of the last statement.
JSON.stringify(show(readForm()));
