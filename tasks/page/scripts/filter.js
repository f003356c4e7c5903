// The review of a filter's list. Where a document was judged before, `relevant` is that judgement.
import { bar, byId, element, fill, tag } from "./dom.js";
import { amend, ledger } from "./ledger.js";
import { marksFor, reasonsIn } from "./reasons.js";
import { review } from "./review.js";
import { say } from "./words.js";

const TONES = { relevant: "good", noise: "bad" };
const SIGNS = { relevant: "○", noise: "✕" };

const opinionOf = (doc) => (doc.relevant ? "relevant" : "noise");
const judgementOf = (doc) => ledger.of(doc).judgement ?? (doc.judgement === null ? null : opinionOf(doc));
const hasOpinion = (doc) => doc.judgement === null && doc.score !== null;

function judge(doc, judgement) {
  amend(doc, { judgement });
  return true;
}

function standing(doc) {
  const word = judgementOf(doc);
  if (word) {
    const brief = `${SIGNS[word]} ${say(word)}`;
    const full = ledger.of(doc).judgement ? brief : say("judged_earlier", { judgement: brief });
    return { tone: TONES[word], brief, full };
  }
  const mark = doc.read ? say("read") : say(doc.spot_check ? "spot_check" : "skip");
  return {
    tone: "plain",
    brief: hasOpinion(doc) ? `${mark} · ${doc.score.toFixed(2)}` : mark,
    full: hasOpinion(doc) ? say("enter_agrees", { opinion: say(opinionOf(doc)) }) : say("undecided"),
  };
}

function opinionCard(doc) {
  const score = element("span.score", {}, bar("accent", doc.score), element("span", {}, doc.score.toFixed(2)));
  const opinion = tag(TONES[opinionOf(doc)], say(opinionOf(doc)));
  return element("div.card", {}, element("header", {}, element("h3", {}, say("opinion")), opinion, score));
}

function reasonCards(doc) {
  const sides = [
    ["reasons_for", "good", reasonsIn(doc.keywords)],
    ["reasons_against", "bad", reasonsIn(doc.keywords_against)],
  ];
  const most = Math.max(...sides.flatMap(([, , reasons]) => reasons.map(({ amount }) => Math.abs(amount))));
  return sides.map(([name, tone, reasons]) => {
    const lines = reasons.map(({ keyword, amount }) => {
      const word = element("span", {}, element(`mark.${tone}`, {}, keyword));
      return element("div.weight", {}, word, bar(tone, Math.abs(amount) / most), element("span", {}, amount));
    });
    return lines.length > 0 && element("div.card", {}, element("h3", {}, say(name)), lines);
  });
}

function show(doc) {
  const isRejudged = doc.judgement !== null && ledger.of(doc).judgement;
  const earlier = isRejudged && element("p.muted", {}, say("judged_earlier", doc));
  const why = doc.spot_check && element("p.muted", {}, say("about_spot_check"));
  fill(byId("grounds"), earlier, hasOpinion(doc) && opinionCard(doc), reasonCards(doc), why);
  return {
    marks: [...marksFor(doc.keywords, "good"), ...marksFor(doc.keywords_against, "bad")],
    tags: [
      doc.judgement === null && (doc.read ? tag("accent", say("read")) : tag("plain", say("skip"))),
      doc.spot_check && tag("warn", say("spot_check")),
      doc.listed && tag("plain", say(`listed_${doc.listed}`)),
    ],
  };
}

/** A score of a half is where the filter's yes turns to no. What was judged before is in no doubt. */
const certainty = (doc) => (doc.judgement !== null ? 1 : doc.note ? -1 : Math.abs(doc.score - 0.5));

review({
  orders: { as_listed: () => 0, least_certain: certainty, lowest_score: (doc) => doc.score ?? -1 },
  restrictions: { to_read_only: { key: "R", allows: (doc) => doc.read || doc.spot_check } },
  isSettled: (doc) => judgementOf(doc) !== null,
  standing,
  searchable: () => [],
  show,
  commands: {
    relevant: { keys: ["1"], run: (doc) => judge(doc, "relevant") },
    noise: { keys: ["2"], run: (doc) => judge(doc, "noise") },
    agree: { keys: ["Enter"], run: (doc) => judgementOf(doc) || !hasOpinion(doc) || judge(doc, opinionOf(doc)) },
  },
});
