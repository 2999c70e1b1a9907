// Runs before a page's own scripts, and tells the crawler when the page is built.
// ES5 only: Splash's WebKit is old.
(function () {
  "use strict";
  if (window.linkcrawl) return;

  var SHORT_TIMER_MS = 2000; // A longer timer is for a pop-up or a slide show, not for content.
  var TIMER_CHAIN = 2; // A longer chain of timers is an animation, or polling.
  var STALLED_STEPS = 400; // How long requests are awaited that change nothing: some 10 s.

  var requests = 0;
  var timers = {};
  var chain = 0;
  var lastEvent = Date.now();
  var lastContent = null;
  var lastHeight = 0;
  var idleSteps = 0;
  var growths = 0;

  function requestEnded() {
    requests -= 1;
    lastEvent = Date.now();
  }

  var send = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function () {
    requests += 1;
    this.addEventListener("loadend", requestEnded);
    return send.apply(this, arguments);
  };

  var fetch = window.fetch;
  if (fetch) {
    window.fetch = function () {
      var answer = fetch.apply(window, arguments);
      requests += 1;
      answer.then(requestEnded, requestEnded);
      return answer;
    };
  }

  var setTimer = window.setTimeout;
  var clearTimer = window.clearTimeout;
  window.setTimeout = function (callback, delay) {
    if (typeof callback !== "function") return setTimer.apply(window, arguments);
    var rest = Array.prototype.slice.call(arguments, 2);
    var place = chain + 1;
    var id = setTimer.call(window, function () {
      delete timers[id];
      chain = place;
      try {
        callback.apply(window, rest);
      } finally {
        chain = 0;
      }
    }, delay);
    if (place <= TIMER_CHAIN && !(delay > SHORT_TIMER_MS)) timers[id] = true;
    return id;
  };
  window.clearTimeout = function (id) {
    delete timers[id];
    clearTimer.call(window, id);
  };

  window.open = function () {
    return null;
  };

  // Changes with the links and controls, but not with a clock or a carousel.
  function content() {
    var length = 0;
    for (var i = 0; i < document.links.length; i++) length += document.links[i].href.length;
    return [document.links.length, length, document.querySelectorAll("input, option").length].join();
  }

  function scrollBy(pixels) {
    var before = window.pageYOffset;
    document.documentElement.style.scrollBehavior = "auto";
    window.scrollTo(0, before + pixels);
    return window.pageYOffset !== before;
  }

  function isWaiting() {
    return requests > 0 || Object.keys(timers).length > 0;
  }

  window.linkcrawl = {
    isWaiting: isWaiting,
    setTimer: setTimer.bind(window), // one that is not waited for

    // Called every few milliseconds. Gives "building", "built", or "endless" at the scroll limit.
    step: function (quietMs, maxScrolls) {
      idleSteps += 1;
      var stalled = idleSteps > STALLED_STEPS;
      if (!document.documentElement || (document.readyState === "loading" && !stalled)) {
        return "building";
      }
      var now = content();
      if (now !== lastContent) {
        if (++growths > maxScrolls) return "endless";
        // Come at the new end from above, so that a marker there enters the view again.
        window.scrollTo(0, lastHeight - 2 * window.innerHeight);
        lastHeight = document.documentElement.scrollHeight;
        document.dispatchEvent(scrollEvent());
        lastContent = now;
        lastEvent = Date.now();
        idleSteps = 0;
        return "building";
      }
      if (stalled) return "built";
      if (scrollBy(0.9 * window.innerHeight)) {
        document.dispatchEvent(scrollEvent());
        lastEvent = Date.now();
      }
      return isWaiting() || Date.now() - lastEvent < quietMs ? "building" : "built";
    },

    html: function () {
      // What a script has chosen is a property, which the markup would not show.
      var controls = document.querySelectorAll("input:checked, option:checked");
      for (var i = 0; i < controls.length; i++) {
        if (controls[i].tagName === "INPUT") controls[i].setAttribute("checked", "");
        else if (controls[i].index > 0) controls[i].setAttribute("selected", "");
      }
      // The history API may have moved the page, and with it what its links are relative to.
      if (document.head && !document.querySelector("base[href]")) {
        document.head.appendChild(document.createElement("base")).href = location.href;
      }
      return "<!doctype html>" + document.documentElement.outerHTML;
    }
  };

  function scrollEvent() {
    var event = document.createEvent("Event");
    event.initEvent("scroll", true, false);
    return event;
  }
})();
