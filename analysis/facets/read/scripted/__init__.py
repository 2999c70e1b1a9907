"""Read what scripts draw and send: screens, requests and their replies."""
