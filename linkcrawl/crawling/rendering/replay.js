// Lets render.lua answer a page's requests from what the crawler has fetched. ES5 only.
(function (statuses) {
  "use strict";
  var opened = (window.linkcrawlData = {}); // the URLs of data, as against scripts and styles

  // An answer comes from a data: URL, which has no status of its own.
  var open = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, url) {
    var link = document.createElement("a");
    link.href = url;
    var address = link.href.split("#")[0];
    var request = this;
    opened[address] = true;
    Object.defineProperty(request, "status", {
      configurable: true,
      get: function () {
        var answered = request.readyState > 1 && request.getResponseHeader("Content-Type") !== null;
        return answered ? statuses[address] || 200 : 0;
      }
    });
    return open.apply(request, arguments);
  };

  // These would go round render.lua.
  window.WebSocket = window.EventSource = window.Worker = window.SharedWorker = undefined;
})
