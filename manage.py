#!/usr/bin/env python
from authsite.cli import main

if __name__ == "__main__":
    main()
