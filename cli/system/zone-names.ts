// Reads a time zone as people write it. The answer is always an IANA name, since OpenClaw and cron take nothing else.
import { offsetIn } from "./dates";

/** Places that are not in an IANA name. The Chinese words name the same places. */
const PLACES = {
  "Asia/Shanghai": "china|beijing|shenzhen|中国|北京|上海",
  "Asia/Hong_Kong": "香港",
  "Asia/Taipei": "taiwan|台北|台湾|台灣",
  "Asia/Tokyo": "japan|日本|东京|東京",
  "Asia/Seoul": "korea|south korea",
  "Asia/Kolkata": "india|indian|kolkata|mumbai|delhi|new delhi|bangalore|bengaluru",
  "Asia/Kathmandu": "nepal|kathmandu",
  "Asia/Jerusalem": "israel",
  "Asia/Manila": "philippines|philippine",
  "Europe/Dublin": "ireland|irish",
  "Europe/London": "uk|british",
  "America/Phoenix": "arizona",
  "America/Sao_Paulo": "brasilia",
  "Pacific/Honolulu": "hawaii",
  "Pacific/Auckland": "new zealand",
};

/** People write EST all year, so it means New York's clocks. A word in several rows is not clear by itself. */
const NAMES = {
  "America/Los_Angeles": "pacific|pt|pst|pdt|美西",
  "America/Denver": "mountain|mt|mst|mdt",
  "America/Chicago": "central|ct|cst|cdt",
  "America/New_York": "eastern|et|est|edt|美东",
  "America/Anchorage": "alaska|akst|akdt",
  "America/Halifax": "atlantic|ast|adt",
  "America/St_Johns": "newfoundland|nst|ndt",
  "America/Sao_Paulo": "brt",
  "Pacific/Honolulu": "hst",
  "Europe/London": "bst",
  "Europe/Dublin": "ist",
  "Europe/Berlin": "central european|central europe|cet|cest",
  "Europe/Athens": "eastern european|eastern europe|eet|eest",
  "Europe/Moscow": "msk",
  "Asia/Jerusalem": "ist|idt",
  "Asia/Riyadh": "ast",
  "Asia/Dubai": "gulf|gst",
  "Asia/Karachi": "pkt",
  "Asia/Kolkata": "ist",
  "Asia/Bangkok": "ict",
  "Asia/Jakarta": "wib",
  "Asia/Shanghai": "cst|东八区", // "the eighth zone east"
  "Asia/Hong_Kong": "hkt",
  "Asia/Singapore": "sgt",
  "Asia/Tokyo": "jst",
  "Asia/Seoul": "kst",
  "Australia/Perth": "australia|awst",
  "Australia/Adelaide": "australia|acst|acdt",
  "Australia/Sydney": "australia|australian eastern|aest|aedt",
  "Pacific/Auckland": "nzst|nzdt",
  UTC: "utc|gmt|coordinated universal|greenwich mean",
};

/** The `Etc/GMT` zones have whole hours only. For each other offset, in minutes, a place that uses it. */
const PART_HOURS: Record<string, string> = {
  "-570": "Pacific/Marquesas",
  "-210": "America/St_Johns",
  "-150": "America/St_Johns",
  210: "Asia/Tehran",
  270: "Asia/Kabul",
  330: "Asia/Kolkata",
  345: "Asia/Kathmandu",
  390: "Asia/Yangon",
  525: "Australia/Eucla",
  570: "Australia/Darwin",
  765: "Pacific/Chatham",
  825: "Pacific/Chatham",
};

const IANA_NAME = /\b[a-z]+(?:\/[\w+-]+){1,2}/gi;
const OFFSET = /(?:\b(?:UTC|GMT) ?|(?<=^|[(/] ?))([+-]) ?(\d\d?)(?:([:.]?)(\d\d)|\.(5))?(?![\d:]|\.\d| ?[ap]m)/gi;
/** The Chinese words mean "standard", "time" and "time zone". */
const FILLER = /\b(standard|daylight|savings?|summer|time|zone|timezone|usa?)\b|标准|时间|時間|时区/g;
const DOUBT = /\b(unknown|not)\b|\?|未知/i; // "unknown"

/** The zone that a text such as `IST (UTC+5:30)` or `Pacific Time` means, or `undefined` if that is not clear. */
export function zoneNamed(given: string): string | undefined {
  const text = given.slice(0, 300).normalize("NFKC").replace(/[−–]/g, "-").replace(/[*`]/g, "").trim();
  const exact = text.match(IANA_NAME)?.find(isZone);
  if (exact) return /^[A-Z].*\/[A-Z]/.test(exact) ? exact : spelled(exact);
  if (DOUBT.test(text)) return undefined;

  const offsets = [...text.matchAll(OFFSET)].map(minutesOf);
  const meanings = meaningsIn(text.replace(OFFSET, ","));
  const fitting = meanings
    .flat()
    .filter((zone) => offsets.every((offset) => offsetsOf(zone).includes(offset)))
    .filter((zone) => meanings.every((zones) => zones.some((other) => agree(zone, other))));
  const [first] = fitting;
  if (first && fitting.every((zone) => agree(zone, first))) return first;
  if (new Set(offsets).size === 1) return zoneWithOffset(offsets[0] ?? 0);
  // An old IANA name, such as Turkey or EST5EDT.
  return meanings.length === 0 && /^[a-z]\w{3,}$/i.test(text) && isZone(text) ? spelled(text) : undefined;
}

/** For each place or name in a text, the zones that it may mean. Places come first, since they say more. */
function meaningsIn(text: string): string[][] {
  const phrases = text.split(/[(),;/|—]| -+ | or /).map((part) => {
    const plain = part.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
    return plain
      .replace(FILLER, "")
      .replace(/[\s_.]+/g, " ")
      .trim();
  });
  const words = [...phrases, ...(text.match(/\b[A-Z]{3,4}\b/g) ?? []).map((word) => word.toLowerCase())];
  const rows = (table: Record<string, string>, word: string): string[] =>
    Object.keys(table).filter((zone) => table[zone]?.split("|").includes(word));
  const places = (word: string): string[] => {
    const listed = rows(PLACES, word);
    if (listed.length > 0 || word === "" || rows(NAMES, word).length > 0) return listed;
    const ending = `/${word.replaceAll(" ", "_")}`;
    return Intl.supportedValuesOf("timeZone").filter((zone) => zone.toLowerCase().endsWith(ending));
  };
  // UTC is last, so that GMT/BST means London.
  const names = words.map((word) => rows(NAMES, word)).sort(([a], [b]) => Number(a === "UTC") - Number(b === "UTC"));
  return [...words.map(places), ...names].filter((zones) => zones.length > 0);
}

/** 5:30, 0530, 5.30 and 5.5 are the same, and so are 5:45 and 5.75. */
function minutesOf([, sign, hours, separator, digits = "0", half]: RegExpMatchArray): number {
  const minutes = half ? 30 : separator === "." && digits === "75" ? 45 : Number(digits);
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + minutes);
}

function zoneWithOffset(minutes: number): string | undefined {
  // The sign in an Etc/GMT name is the opposite of the usual one.
  const zone = PART_HOURS[minutes] ?? `Etc/GMT${minutes < 0 ? "+" : "-"}${Math.abs(minutes) / 60}`;
  return isZone(zone) ? zone : undefined;
}

/** This year's offsets in January and in July. */
function offsetsOf(zone: string): number[] {
  return [0, 6].map((month) => offsetIn(zone, new Date(new Date().getFullYear(), month)));
}

/** Whether two zones have the same standard time. */
function agree(one: string, other: string): boolean {
  return one === other || Math.min(...offsetsOf(one)) === Math.min(...offsetsOf(other));
}

function isZone(name: string): boolean {
  try {
    offsetIn(name, new Date());
    return true;
  } catch {
    return false;
  }
}

/** With the capitals that cron needs. */
function spelled(zone: string): string {
  return new Intl.DateTimeFormat("en", { timeZone: zone }).resolvedOptions().timeZone;
}
