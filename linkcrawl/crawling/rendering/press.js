// Runs after watch.js. Writes out what a visitor sees, with a handle on all that can be pressed,
// and presses what the crawler names. Which element that is, is never decided here.
(() => {
  "use strict";
  const tools = window.linkcrawl;
  if (tools.screen) return;

  const HANDLE = "data-linkcrawl";
  const QUIET_LOOKS = 3;
  const RESTLESS_LOOKS = 45; // A page that changes for some 3 s with no request has a clock or slides.
  const FRAME_MS = 2000; // the longest wait for one
  const MAX_LABEL = 80;
  const MAX_CARD_LINKS = 6;
  const NATIVE = "a, button, input, option, select, summary, [onclick], [aria-expanded], " +
    "[role=button], [role=option], [role=checkbox], [role=radio], [role=switch], [role^=menuitem]";
  const BOXES = "[role=checkbox], [role=radio], [role=switch]";
  const CHOICES = `input[type=checkbox], input[type=radio], option, [role=option], ${BOXES}`;
  const TITLES = "h1, h2, h3, h4, h5, h6, legend, dt";
  const LEFT_OUT = new Set(["style", "noscript", "template", "iframe", "base", "path", "canvas"]);
  const VOID = new Set("area br col embed hr img input link meta source track wbr".split(" "));

  const numbers = new WeakMap();
  const elements = [null];
  const closedRoots = new WeakMap();
  const listening = new WeakSet();
  const onceVisible = new WeakSet();
  const unfolded = new Map(); // for each fold that was pressed, what it brought into the page
  let added = [];
  let controlsBefore = 0;
  let lastChange = Date.now();
  let looks = 0; // since the last press or reply
  let quietLooks = 0;
  let isWritten = false;

  const observer = new MutationObserver((changes) => {
    lastChange = Date.now();
    quietLooks = 0;
    isWritten = false;
    for (const change of changes) added.push(...change.addedNodes);
    if (added.length > 5000) added = [];
  });
  const observe = (root) => observer.observe(root, {childList: true, subtree: true});
  observe(document);

  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    closedRoots.set(this, root);
    observe(root);
    return root;
  };
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type) {
    if (type === "click" && this instanceof Element) listening.add(this);
    return listen.apply(this, arguments);
  };

  // A search may run in a worker, which is awaited until it has answered as often as it was asked.
  let questions = 0;
  const asked = new WeakSet();
  const postMessage = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function () {
    if (!asked.has(this)) {
      asked.add(this);
      listen.call(this, "message", () => {
        questions = Math.max(0, questions - 1);
        quietLooks = 0;
      });
    }
    questions += 1;
    return postMessage.apply(this, arguments);
  };

  const escape = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const textOf = (element) => element.textContent.trim();
  const own = (element, prefix) => element[Object.keys(element).find((k) => k.startsWith(prefix))];
  const hasPointer = (element) => element && getComputedStyle(element).cursor === "pointer";

  function isVisible(element) {
    if (element.localName === "option") return isVisible(element.closest("select") || element.parentNode);
    return [element, ...(element.labels || [])].some((each) => each.checkVisibility({visibilityProperty: true}));
  }

  function childrenOf(element) {
    const slotted = element.localName === "slot" ? element.assignedNodes({flatten: true}) : [];
    return slotted.length ? slotted : (element.shadowRoot || closedRoots.get(element) || element).childNodes;
  }

  // A plain element that a script has made a button of.
  function isScripted(element) {
    const text = textOf(element);
    if (text.length > MAX_LABEL || element.querySelector(NATIVE) || element.control) return false;
    if (!text && !element.title && !element.ariaLabel) return false;
    const answers = listening.has(element) || element.onclick || own(element, "__reactProps")?.onClick;
    return answers || (hasPointer(element) && !hasPointer(element.parentElement));
  }

  // Each entry of a list links to the home page or this one, and a script does the real work.
  function hasIdleHref(element) {
    const isIdle = (link) => ["/", location.pathname, location.href].includes(link.getAttribute("href"));
    if (element.localName !== "a" || !isIdle(element) || element.closest("header, footer")) return false;
    const links = [...(element.closest("ul, ol") || element.parentElement?.parentElement || element).querySelectorAll("a")];
    return links.every(isIdle) && (links.length > 1 || Boolean(element.closest("li")));
  }

  // A script may filter by hiding cards. Menus and folded filters are hidden too, and must stay.
  function isHiddenCard(element) {
    if (getComputedStyle(element).display !== "none") {
      if (element.checkVisibility()) onceVisible.add(element);
      return false;
    }
    const links = element.matches("a[href]") ? 1 : element.querySelectorAll("a[href]").length;
    if (!links || element.closest("header, nav, footer, aside") || element.querySelector(CHOICES)) return false;
    const sells = element.querySelector("img") || /\d[.,]\d\d|[$£€]/.test(element.textContent);
    return links <= MAX_CARD_LINKS && Boolean(sells || onceVisible.has(element));
  }

  // What the page's scripts may call a control's value.
  function codesOf(element) {
    const codes = {};
    for (let outer = element, level = 0; outer && level < 3; outer = outer.parentElement, level++) {
      for (const {name, value} of outer.attributes) {
        if (/^(value|id|name|data-.*)$/.test(name) && value) codes[`${level} ${name}`] = value;
      }
      const key = own(outer, "__reactFiber")?.key ?? outer.__vnode?.key;
      if (key != null) codes[`${level} key`] = String(key);
      if (outer.parentElement?.querySelectorAll(NATIVE).length > 2) break;
    }
    for (let fiber = own(element, "__reactFiber"), up = 0; fiber && up < 10; fiber = fiber.return, up++) {
      if (fiber.key != null) codes[`key ${up}`] = fiber.key;
    }
    return Object.fromEntries(Object.entries(codes).filter(([, code]) => code.length <= 200));
  }

  function handleOf(element, behind) {
    if (!numbers.has(element)) numbers.set(element, elements.push(element) - 1);
    const isLink = element.localName === "a" && /^(?!#|javascript)./.test(element.getAttribute("href") || "");
    const codes = isLink ? {} : codesOf(element);
    const disabled = element.disabled === true || element.ariaDisabled === "true";
    return JSON.stringify({number: numbers.get(element), hidden: !isVisible(element), disabled, behind, codes});
  }

  // The state that a script has set is in properties, which the markup would not show.
  function attributesOf(element, isButton, behind) {
    const attributes = new Map([...element.attributes].map(({name, value}) => [name, value]));
    for (const name of ["checked", "selected", "style", HANDLE]) attributes.delete(name);
    if (element.checked === true || element.ariaChecked === "true") attributes.set("checked", "");
    if (element.localName === "option" && element.selected && element.index) attributes.set("selected", "");
    if (isButton && !element.matches(TITLES) && !attributes.has("role")) attributes.set("role", "button");
    if (hasIdleHref(element)) attributes.set("href", "#");
    if (unfolded.has(element)) attributes.set("aria-expanded", "true");
    if (isButton || element.matches(NATIVE)) attributes.set(HANDLE, handleOf(element, behind));
    return attributes;
  }

  function tag(name, attributes) {
    const plain = [...attributes].filter(([key]) => /^[\w:.-]+$/.test(key));
    return `<${name}${plain.map(([key, value]) => ` ${key}="${escape(value)}"`).join("")}>`;
  }

  function write(node, scene, inControl) {
    if (node.nodeType === Node.TEXT_NODE) return escape(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || LEFT_OUT.has(node.localName) || scene.moved.has(node)) return "";
    const name = node.localName;
    if (name === "script") return node.type.includes("json") ? node.outerHTML : "";
    if (name === "input" && node.ariaHidden === "true" && node.previousElementSibling?.matches(BOXES)) return "";
    if (isHiddenCard(node)) return "";
    const isButton = !inControl && !node.matches(NATIVE) && Boolean(isScripted(node));
    const attributes = attributesOf(node, isButton, scene.behind);
    if (node.matches(BOXES) && !textOf(node) && !node.querySelector("input")) {
      return tag("input", attributes.set("type", "checkbox")); // It has its label beside it.
    }
    if (VOID.has(name)) return tag(name, attributes);
    const inside = inControl || isButton || Boolean(node.control) || node.matches("a, button, summary, option");
    const children = [...childrenOf(node)].map((child) => write(child, scene, inside)).join("");
    const head = name === "head" ? tag("base", [["href", document.baseURI]]) : "";
    return `${tag(name, attributes)}${head}${children}</${name}>${scene.after.get(node) || ""}`;
  }

  // A list that opens over the page, or closes when the next one opens, is written under its fold.
  function sceneOf() {
    const scene = {moved: new Set(), after: new Map()};
    for (const [fold, opened] of unfolded) {
      const {nodes, anchor} = opened;
      const isThere = nodes.some((node) => node.isConnected);
      const written = (behind) => nodes.map((node) => write(node, {moved: new Set(), after: new Map(), behind}, false)).join("");
      if (isThere) opened.markup = written(numbers.get(fold));
      if (fold.isConnected && !(isThere && nodes.every((node) => !node.isConnected || isNear(node, fold)))) {
        nodes.forEach((node) => scene.moved.add(node));
        scene.after.set(anchor, isThere ? written() : opened.markup);
      }
    }
    return scene;
  }

  function isNear(node, fold) {
    let outer = fold;
    for (let level = 0; level < 5 && outer.parentElement !== document.body; level++) outer = outer.parentElement;
    return outer.contains(node) || node.querySelectorAll(`${TITLES}, [aria-expanded]`).length > 1;
  }

  function visibleControls() {
    return [...document.querySelectorAll(NATIVE)].filter(isVisible).length;
  }

  function click(element) {
    const how = {bubbles: true, cancelable: true, composed: true, view: window, pointerType: "mouse"};
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
      element.dispatchEvent(new (type.startsWith("pointer") ? PointerEvent : MouseEvent)(type, how));
    }
    element.dispatchEvent(new MouseEvent("click", {...how, detail: 1}));
  }

  function stir() {
    lastChange = Date.now();
    looks = quietLooks = 0;
  }

  const requestFrame = window.requestAnimationFrame.bind(window);
  const nextFrame = () => new Promise((done) => {
    requestFrame(done);
    tools.setTimer(done, FRAME_MS);
  });

  Object.assign(tools, {
    screen() {
      isWritten = true;
      return `<!doctype html>${write(document.documentElement, sceneOf(), false)}`;
    },

    // `answered` is whether a reply has come since this was last asked. Many scripts draw only
    // with the next frame, and a busy machine has few, so frames are counted as well as time.
    async isSettled(quietMs, answered) {
      if (answered) stir();
      await nextFrame();
      looks += 1;
      quietLooks = tools.isWaiting() || questions || document.readyState === "loading" ? 0 : quietLooks + 1;
      if (looks > RESTLESS_LOOKS) questions = 0;
      return (quietLooks >= QUIET_LOOKS && Date.now() - lastChange > quietMs) || looks > RESTLESS_LOOKS;
    },

    // Whether the page has changed since it was last written out.
    async hasChanged() {
      await nextFrame();
      return !isWritten;
    },

    // A styled box mostly listens on its label. `directly` presses the box itself.
    press(number, directly) {
      const element = elements[number];
      stir();
      if (element.localName === "option") {
        element.selected = true;
        for (const type of ["input", "change"]) {
          element.closest("select")?.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
        }
      } else {
        const label = element.labels?.[0];
        click(directly || !label || label.querySelector("a[href]") ? element : label);
      }
    },

    unfold(number) {
      controlsBefore = visibleControls();
      added = [];
      tools.press(number, true);
    },

    // Gives whether the press closed something, and so must be undone.
    noteUnfolded(number, opensPanel) {
      const fold = elements[number];
      if (!fold) return false;
      const fresh = [...new Set(added)].filter((node) => node.isConnected && node.nodeType === Node.ELEMENT_NODE);
      const nodes = fresh.filter((node) => textOf(node) && !node.contains(fold) && !fold.contains(node) &&
        !node.querySelector("a[href] img") &&
        !fresh.some((other) => other !== node && other.contains(node)));
      if (opensPanel && (nodes.length || fold.hasAttribute("aria-expanded"))) {
        unfolded.set(fold, {nodes, markup: "", anchor: fold.closest(TITLES) || fold});
      }
      return !nodes.length && fold.ariaExpanded !== "true" && visibleControls() < controlsBefore;
    },

    // Come at the end from above, a step at a time, so that any marker there enters the view.
    async scroll() {
      const end = document.documentElement.scrollHeight;
      const last = [...document.querySelectorAll("main a[href]")].pop();
      for (const top of [end - 4 * innerHeight, end - 2 * innerHeight, end - 1.5 * innerHeight, end]) {
        window.scrollTo({top, behavior: "instant"});
        document.dispatchEvent(new Event("scroll", {bubbles: true}));
        await nextFrame();
        await nextFrame();
      }
      if (end <= innerHeight) last?.scrollIntoView({behavior: "instant"}); // in a box that scrolls
      stir();
    },
  });
})();
