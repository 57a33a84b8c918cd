"""A university's course office: no instructions, and no parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

STUDENTS = {
    "S40117": {"name": "Maya Patel", "email": "maya@example.edu", "advisor": "Prof. Duarte"},
    "S40562": {"name": "Chen Hao", "email": "hao@example.edu", "advisor": "Prof. Weiss"},
}
COURSES = {
    "CS240": {"title": "Databases", "teacher": "Dr. Romano", "room": "E214", "seats_left": 11},
    "MA215": {"title": "Linear Algebra", "teacher": "Dr. Kim", "room": "B108", "seats_left": 26},
    "EC130": {"title": "Microeconomics", "teacher": "Dr. Adler", "room": "D330", "seats_left": 8},
}
ENROLLED = {"S40117": {"courses": ["MA215"]}, "S40562": {"courses": ["CS240", "EC130"]}}
GRADES = {"S40117": {"Statistics": 91, "Physics": 78}, "S40562": {"Statistics": 84, "Physics": 88}}


@skill(kind="read")
def search_students(name: str) -> list[Json]:
    """Search for students by name."""
    return search(STUDENTS, name, "name", "student_id")


@skill(kind="read")
def get_student(student_id: str) -> Json:
    """Get a student's email and advisor."""
    return get(STUDENTS, student_id, "Student")


@skill(kind="read")
def search_courses(title: str) -> list[Json]:
    """Search for courses by their English title."""
    return search(COURSES, title, "title", "course_code")


@skill(kind="read")
def get_course(course_code: str) -> Json:
    """Get a course's teacher, room and remaining seats."""
    return get(COURSES, course_code, "Course")


@skill(kind="read")
def get_enrollments(student_id: str) -> Json:
    """Get the courses a student is enrolled in this term."""
    return get(ENROLLED, student_id, "Student")


@skill(kind="read")
def get_grades(student_id: str) -> Json:
    """Get a student's grades from past terms."""
    return get(GRADES, student_id, "Student")


@skill(kind="write")
def enroll(student_id: str, course_code: str) -> str:
    """Enroll a student in a course."""
    courses, course = get(ENROLLED, student_id, "Student"), get(COURSES, course_code, "Course")
    if course_code in courses["courses"]:
        raise ValueError("Already enrolled")
    courses["courses"].append(course_code)
    course["seats_left"] -= 1
    return "enrolled"


@skill(kind="write")
def drop_course(student_id: str, course_code: str) -> str:
    """Remove a student from a course."""
    courses = get(ENROLLED, student_id, "Student")["courses"]
    if course_code not in courses:
        raise ValueError(f"Not enrolled in {course_code}")
    courses.remove(course_code)
    COURSES[course_code]["seats_left"] += 1
    return "dropped"
