// render.lua answers a page's requests from data: URLs, which have no status or headers.
// This gives them those of the real replies. ES5 only.
(function (replies) {
  "use strict";
  var opened = (window.linkcrawlData = {}); // the URLs of data, as against scripts and styles

  function withoutLongNumbers(url) {
    return url.replace(/\d{11,}/g, "0"); // as in render.lua
  }

  function replyFor(url) {
    var alike = Object.keys(replies).filter(function (other) {
      return withoutLongNumbers(other) === withoutLongNumbers(url);
    });
    return replies[url] || replies[alike[0]] || {status: 0, headers: {}};
  }

  var open = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, href) {
    var link = document.createElement("a");
    link.href = href;
    var url = link.href.split("#")[0];
    var reply = replyFor(url);
    opened[url] = true;
    Object.defineProperty(this, "status", {
      configurable: true,
      get: function () { return this.readyState > 1 ? reply.status : 0; }
    });
    this.getResponseHeader = function (name) {
      return reply.headers[name.toLowerCase()] || null;
    };
    this.getAllResponseHeaders = function () {
      return Object.keys(reply.headers).map(function (name) {
        return name + ": " + reply.headers[name] + "\r\n";
      }).join("");
    };
    return open.apply(this, arguments);
  };

  // These would go round render.lua.
  window.WebSocket = window.EventSource = window.Worker = window.SharedWorker = undefined;
})
