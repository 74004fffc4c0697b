// A post's words reach the page only through textContent.
const byId = (id) => document.getElementById(id);
let place = 0;
let task = null;
let queue = Promise.resolve();

// One action at a time, so that quick keys are saved in order and land on the post that they were meant for.
function act(action) {
  queue = queue.then(action).catch((error) => {
    if (task) mark();
    say(`Not saved: ${error.message}. Is prelims-action judge still running?`, true);
  });
}

async function request(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return data;
}

function say(text, failed = false) {
  byId("status").textContent = text;
  byId("status").classList.toggle("failed", failed);
}

async function open(wanted) {
  task = await request(`task/${wanted}`);
  place = wanted;
  byId("title").textContent = task.post.title;
  byId("excerpt").textContent = task.post.excerpt;
  task.sides.forEach((side, n) => byId("sides").children[n].replaceChildren(...side.map(card)));
  document.activeElement.blur();
  scrollTo(0, 0);
  mark();
}

function card(number) {
  const item = byId("candidate").content.cloneNode(true);
  item.querySelector("kbd").textContent = number < 9 ? number + 1 : "";
  item.querySelector("strong").textContent = task.candidates[number].title;
  item.querySelector("span").textContent = task.candidates[number].excerpt;
  item.querySelector("input").value = number;
  item.querySelector("input").addEventListener("change", () => act(() => toggle(number)));
  return item;
}

function mark() {
  const { done, total } = task.progress;
  for (const box of document.querySelectorAll("input")) box.checked = task.related.includes(Number(box.value));
  Object.assign(byId("bar"), { max: total, value: done });
  byId("place").textContent = `Post ${place + 1}`;
  byId("count").textContent = `${done} of ${total} judged`;
  const own = task.done ? `Judged: ${task.related.length || "none"} related.` : "Every click is saved.";
  say(done === total ? `${own} All are done: stop the command with Ctrl-C.` : own);
}

async function save(related, done) {
  task = await request(`task/${place}`, { related, done });
  mark();
}

async function toggle(number) {
  if (number >= task.candidates.length) return;
  const others = task.related.filter((n) => n !== number);
  const related = others.length < task.related.length ? others : [...others, number];
  await save(related, task.done && related.length > 0);
}

async function finish(related) {
  await save(related, true);
  const { done, total, next } = task.progress;
  if (done < total) await open(place + 1 < total ? place + 1 : next);
}

const actions = {
  back: () => open(Math.max(place - 1, 0)),
  skip: () => open(Math.min(place + 1, task.progress.total - 1)),
  none: () => finish([]),
  done: () => (task.related.length || task.done ? finish(task.related) : say("Mark a post, or press 0 if none is related.")),
};
const keys = { ArrowLeft: actions.back, ArrowRight: actions.skip, 0: actions.none, Enter: actions.done };

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", () => act(action));
document.addEventListener("keydown", (event) => {
  const action = /^[1-9]$/.test(event.key) ? () => toggle(event.key - 1) : keys[event.key];
  const pressesButton = event.key === "Enter" && event.target instanceof HTMLButtonElement;
  if (!action || pressesButton || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(action);
});
act(async () => open((await request("progress")).next));
