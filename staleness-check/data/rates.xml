<rate>v1</rate>
