// The keyboard's place: the start of a row, or one of its gaps.

const PLACES = "li, .gap";
const DIFFERENCES = 'li + li:not([data-proposed="sentence"]), .gap[data-proposed]';

export class Cursor {
  constructor(list) {
    this.list = list;
    this.moveTo(list.firstElementChild, { scroll: false });
  }

  get row() {
    return this.place.closest("li");
  }

  get gap() {
    return this.place.matches(".gap") ? this.place : null;
  }

  moveTo(place, { scroll = true } = {}) {
    if (!place) return;
    this.place?.classList.remove("cursor");
    this.place?.closest("li").removeAttribute("aria-current");
    this.place = place;
    place.classList.add("cursor");
    this.row.setAttribute("aria-current", "true");
    if (scroll) place.scrollIntoView({ block: "nearest" });
  }

  stepWord(by) {
    const places = [...this.list.querySelectorAll(PLACES)];
    this.moveTo(places[places.indexOf(this.place) + by]);
  }

  nextDifference() {
    const differences = [...this.list.querySelectorAll(DIFFERENCES)];
    const follows = (place) => this.place.compareDocumentPosition(place) & Node.DOCUMENT_POSITION_FOLLOWING;
    this.moveTo(differences.find(follows) ?? differences[0]);
  }
}
