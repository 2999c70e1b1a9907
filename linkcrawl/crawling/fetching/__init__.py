"""What lies around Scrapy's download handler: the address guard, and the pace of each host."""
